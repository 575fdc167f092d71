// Keys and clicks take turns: each waits for the answer to the one before, so none is lost or acts on an old board.

import { say, warn } from "./page.js";
import { link, Refused } from "./server.js";

const PAUSE_MS = 700;
const waiting = [];
let running = false;
let lastInput = 0;
let lastIgnored = -Infinity;

export const busy = () => running;
export const idleFor = () => (running ? 0 : performance.now() - lastInput);

export const dropWaiting = () => waiting.splice(0).length;

export function takeTurn(task) {
  // The rest of what someone was typing in vain must not act when the server comes back.
  if (link.broken || performance.now() - lastIgnored < PAUSE_MS) {
    lastIgnored = performance.now();
    return;
  }
  lastInput = performance.now();
  waiting.push(task);
  if (!running) run();
}

async function run() {
  running = document.body.ariaBusy = true;
  while (waiting.length) {
    try {
      const pending = waiting.shift()();
      if (pending instanceof Promise) await pending;
    } catch (error) {
      report(error, dropWaiting());
    }
  }
  running = document.body.ariaBusy = false;
}

function report(error, dropped) {
  if (!(error instanceof Refused)) reportError(error);
  if (dropped) warn(`${error.message} The ${dropped > 1 ? `${dropped} keys` : "key"} that you pressed after it did nothing.`, error.status);
  else if (error.cause === "slip") return say(error.message, "refused");
  else warn(error.message, error.status);
  say("");
}

addEventListener("beforeunload", (event) => {
  if (link.saving || waiting.length) event.preventDefault();
});
