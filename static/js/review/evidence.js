// The panel follows the cursor once that has come to rest, so that it never competes with an edit.

import { explain } from "../requests.js";
import * as cursor from "./cursor.js";
import { board, boardUrl, byId } from "./page.js";
import { Refused } from "./server.js";

const REST_MS = 180;
const panel = byId("evidence");
let timer;
let shown;
let loading;
let aborting = false;
let failure = null;

const subject = () => `${boardUrl("")} ${board().dataset.version} ${cursor.current()?.dataset.row}`;

export function showEvidence(other, all) {
  clearTimeout(timer);
  shown = subject();
  aborting = true;
  htmx.trigger(panel, "htmx:abort");
  aborting = false;
  const row = cursor.current()?.dataset.row;
  if (row) loading = htmx.ajax("GET", boardUrl("evidence/", { row, other, all }), { source: panel, target: panel }).catch(() => {});
  else panel.replaceChildren();
}

/** Waits for this word's panel. The keys that follow wait too, so that a comment's letters never move a word. */
export async function startComment() {
  if (subject() !== shown) showEvidence();
  await loading;
  const box = panel.querySelector("textarea");
  if (!box) throw failure ? new Refused(explain(failure), failure) : new Refused("No comment can be written here.");
  box.focus();
}

function follow() {
  clearTimeout(timer);
  // What someone is typing there, such as a comment, must not vanish under them.
  const typing = document.activeElement.closest("#evidence :is(textarea, input)");
  if (subject() !== shown && !typing) timer = setTimeout(showEvidence, REST_MS);
}

document.addEventListener("review:cursor", follow);
document.addEventListener("review:board", follow);
// The last word's evidence must not pass for this one's.
panel.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr, successful } }) => {
  if (elt !== panel || aborting) return;
  failure = successful ? null : { status: xhr.status, plain: xhr.status === 401, text: xhr.responseText };
  if (!failure) return;
  shown = null;
  panel.replaceChildren(Object.assign(document.createElement("section"), { className: "muted", textContent: explain(failure) }));
});
panel.addEventListener("click", ({ target }) => {
  const { other, all } = target.closest("[data-other]")?.dataset ?? {};
  if (other) showEvidence(other, all);
});
