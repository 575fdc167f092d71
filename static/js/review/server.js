// Talking to the server, and drawing what it answers. The page shows only what the server has stored.

import * as cursor from "./cursor.js";
import { board, boardUrl, byId, conceptUrl, parse, say, showSaveState, warn } from "./page.js";
import { patch, remember, replace } from "./patch.js";

const ANSWER_WITHIN_MS = 15_000;
const SAY_SAVING_AFTER_MS = 100; // sooner would flicker at every key
const RETRY_AFTER_MS = 1_000;
const headers = { ...JSON.parse(document.body.getAttribute("hx-headers")), "HX-Request": "true" };

/** The action was not carried out, so the keys typed after it would act on another state than was meant. */
export class Refused extends Error {}

export const link = { saving: false, broken: false };

// The view that the reviewer has chosen. Without one, each concept opens at the level where it was judged.
let chosenView = new URLSearchParams(location.search).get("view");

export async function request(url, fields) {
  const options = fields ? { method: "POST", body: new URLSearchParams(fields) } : {};
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(ANSWER_WITHIN_MS), ...options });
  const plain = response.headers.get("Content-Type")?.startsWith("text/plain");
  return { status: response.status, loggedOut: response.redirected, plain, text: await response.text() };
}

export async function fetchFragment(url) {
  const answer = await request(url).catch(() => null);
  if (answer?.status === 200 && !answer.loggedOut) return answer.text;
  throw new Refused(explain(answer));
}

// The boards that are likely to be wanted next, by their address. Acting on one that has aged is a conflict like any other.
let ahead = new Map();

const addressOf = (concept) => conceptUrl(concept, "", { view: chosenView });

function readied(html) {
  const parts = document.adoptNode(parse(html));
  [...parts.children].forEach(remember);
  return parts;
}

export function fetchAhead(concepts) {
  const boards = (ahead = new Map());
  for (const address of new Set(concepts.filter(Boolean).map(addressOf))) {
    fetchFragment(address).then((html) => boards.set(address, readied(html)), () => {});
  }
}

export async function openConcept(concept, view) {
  chosenView = view ?? chosenView;
  draw(ahead.get(addressOf(concept)) ?? parse(await fetchFragment(addressOf(concept))));
  warn("");
}

export async function refresh() {
  draw(parse(await fetchFragment(boardUrl(""))));
}

/** Send an action until the server answers. Its key makes sure that it is carried out only once. */
export async function act(action, fields = {}) {
  const { concept, version, proposal, view } = board().dataset;
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const body = { action, key, version, proposal, view, rows: cursor.chosen().join(" "), ...fields };
  const following = fields.then && ahead.get(addressOf(fields.then));
  if (following) body.then = "";
  if (action === "undo" || action === "redo" || action === "link" || board().dataset.spansConcepts) ahead = new Map();
  link.saving = true;
  const slow = setTimeout(() => link.broken || showSaveState("saving"), SAY_SAVING_AFTER_MS);
  const answer = await insist(conceptUrl(concept, "act/", { view: chosenView, brief: following && "yes" }), body);
  link.saving = false;
  clearTimeout(slow);
  showSaveState(answer.status === 200 || answer.status === 400 ? "saved" : "unsaved");
  if (answer.status !== 200 && (answer.status !== 409 || answer.plain)) throw new Refused(explain(answer));
  cursor.clearSelection();
  draw(answer.plain ? following : parse(answer.text), { ownEdit: answer.status === 200 });
  if (answer.status === 409) throw new Refused(board().dataset.refusal, { cause: "conflict" });
  warn("");
  say((answer.plain ? answer.text : board().dataset.said) || "Nothing needed changing.");
}

async function insist(url, body) {
  for (;;) {
    const answer = await request(url, body).catch(() => null);
    link.broken = !answer || answer.loggedOut || answer.status > 500;
    if (!link.broken) return answer;
    showSaveState("unsaved");
    warn(`Your last change is not saved. ${explain(answer)} It will be sent as soon as it can be; until then, new keys are ignored.`);
    await new Promise((resume) => setTimeout(resume, RETRY_AFTER_MS));
    if (answer?.loggedOut) renewToken();
  }
}

function renewToken() {
  headers["X-CSRFToken"] = document.cookie.match(/cognateweb_csrf=([^;]+)/)?.[1];
}

function explain(answer) {
  if (!answer || answer.status > 500) return "The server cannot be reached.";
  if (answer.loggedOut) return "You have been logged out: log in again in another tab.";
  if (answer.plain) return answer.text;
  const reasons = { 403: "You may not do that here. Reload the page.", 404: "That is no longer there. Reload the page." };
  return reasons[answer.status] ?? `The server failed (error ${answer.status}), and nothing was changed.`;
}

function draw(parts, { ownEdit } = {}) {
  const before = { ...board().dataset };
  const [index, wasUnsorted] = [cursor.allRows().indexOf(cursor.current()), cursor.isUnsorted(cursor.current())];
  const update = parts.getElementById("board").dataset.concept === before.concept ? patch : replace;
  if (update === replace) byId("sets").scrollTo(0, 0);
  for (const part of [...parts.children]) update(byId(part.id), part);
  htmx.process(byId("head"));
  const { concept, name, view } = board().dataset;
  if (concept === before.concept) {
    cursor.restore(index, ownEdit && wasUnsorted);
  } else {
    cursor.reset();
    ahead = new Map();
    document.title = name + document.title.slice(before.name.length);
  }
  if (concept !== before.concept || view !== before.view) {
    const query = { ...Object.fromEntries(new URLSearchParams(location.search)), view: chosenView, word: null };
    history.replaceState(null, "", conceptUrl(concept, "", query));
  }
  document.dispatchEvent(new Event("review:board"));
}

["head", "board", "suggestions"].map(byId).forEach(remember);
