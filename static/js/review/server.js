// Talking to the server, and drawing what it answers. The page shows only what the server has stored.

import { nameKeys } from "../keyboard.js";
import { credentials, explain, newKey } from "../requests.js";
import * as cursor from "./cursor.js";
import { board, boardUrl, byId, conceptUrl, parse, say, showSaveState, warn } from "./page.js";
import { patch, remember, replace } from "./patch.js";

const ANSWER_WITHIN_MS = 15_000;
const SAY_SAVING_AFTER_MS = 100; // sooner would flicker at every key
const RETRY_AFTER_MS = 1_000;

/** The action was not carried out, so the keys typed after it would act on another state than was meant. */
export class Refused extends Error {
  constructor(message, { cause, status } = {}) {
    super(message, { cause });
    this.status = status;
  }
}

export const link = { saving: false, broken: false };

// The view that the reviewer has chosen. Without one, each concept opens at the level where it was judged.
let chosenView = new URLSearchParams(location.search).get("view");

// When a key opened this concept, until the reviewer has worked on it.
let opened = -Infinity;
export const untouchedSince = () => opened;

/** Never fails: without an answer, the status is 0. */
export async function request(url, fields) {
  const headers = { "HX-Request": "true", ...credentials() };
  const options = fields ? { method: "POST", body: new URLSearchParams(fields) } : {};
  try {
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(ANSWER_WITHIN_MS), ...options });
    const plain = response.headers.get("Content-Type")?.startsWith("text/plain");
    return { status: response.status, plain, text: await response.text() };
  } catch {
    return { status: 0 };
  }
}

export async function fetchFragment(url) {
  const answer = await request(url);
  if (answer.status === 200) return answer.text;
  throw new Refused(explain(answer), answer);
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

/** A key's action is sent until the server answers. A dialog's is sent `once`, as its button can be pressed again. */
export async function act(action, fields = {}, { once = false } = {}) {
  const { concept, version, proposal, view } = board().dataset;
  const body = { action, key: newKey(), version, proposal, view, rows: cursor.chosen().join(" "), ...fields };
  const following = fields.then && ahead.get(addressOf(fields.then));
  if (following) body.then = "";
  if (action === "undo" || action === "redo" || action === "link" || board().dataset.spansConcepts) ahead = new Map();
  link.saving = true;
  const slow = setTimeout(() => link.broken || showSaveState("saving"), SAY_SAVING_AFTER_MS);
  const answer = await (once ? request : insist)(conceptUrl(concept, "act/", { view: chosenView, brief: following && "yes" }), body);
  link.saving = false;
  clearTimeout(slow);
  showSaveState(answer.status === 200 || (answer.status === 400 && !once) ? "saved" : "unsaved");
  if (answer.status !== 200 && (answer.status !== 409 || answer.plain)) throw new Refused(`${once ? "Not saved. " : ""}${explain(answer)}`, answer);
  cursor.clearSelection();
  draw(answer.plain ? following : parse(answer.text), { ownEdit: answer.status === 200 });
  if (answer.status === 409) throw new Refused(board().dataset.refusal, { cause: "conflict" });
  warn("");
  say((answer.plain ? answer.text : board().dataset.said) || "Nothing needed changing.");
}

async function insist(url, body) {
  for (;;) {
    const answer = await request(url, body);
    link.broken = !answer.status || answer.status === 401 || answer.status > 500;
    if (!link.broken) return answer;
    showSaveState("unsaved");
    warn(`Your last change is not saved. It will be sent as soon as it can be; until then, new keys are ignored. ${explain(answer)}`, answer.status);
    await new Promise((resume) => setTimeout(resume, RETRY_AFTER_MS));
  }
}

/** With the proposal in it, so that a reload shows the same sets. */
function showAddress(dropped = {}) {
  const { concept, proposal } = board().dataset;
  const query = { ...Object.fromEntries(new URLSearchParams(location.search)), view: chosenView, proposal, ...dropped };
  history.replaceState(null, "", conceptUrl(concept, "", query));
}

function draw(parts, { ownEdit } = {}) {
  const before = { ...board().dataset };
  const [index, wasUnsorted] = [cursor.allRows().indexOf(cursor.current()), cursor.isUnsorted(cursor.current())];
  const update = parts.getElementById("board").dataset.concept === before.concept ? patch : replace;
  if (update === replace) byId("sets").scrollTo(0, 0);
  for (const part of [...parts.children]) if (byId(part.id)) update(byId(part.id), part);
  htmx.process(byId("head"));
  nameKeys();
  const { concept, name, view, proposal, word } = board().dataset;
  if (concept === before.concept) {
    if (ownEdit) opened = -Infinity;
    cursor.restore(index, ownEdit && wasUnsorted);
    cursor.place(cursor.rowOf(word));
  } else {
    opened = performance.now();
    cursor.reset();
    ahead = new Map();
    document.title = name + document.title.slice(before.name.length);
  }
  if (concept !== before.concept || view !== before.view || proposal !== before.proposal) showAddress({ word: null, comment: null });
  document.dispatchEvent(new Event("review:board"));
}

["head", "board", "suggestions"].map(byId).forEach(remember);
showAddress();
