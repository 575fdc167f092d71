// The page's state, which lives in the DOM, and its addresses.

import { showNotice } from "../requests.js";

export const byId = (id) => document.getElementById(id);
export const board = () => byId("board");
export const canEdit = Boolean(byId("work").dataset.canEdit);

const layer = new URLSearchParams(location.search).get("layer");

export function withQuery(path, query = {}) {
  const given = Object.entries({ layer, ...query }).filter(([, value]) => value);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export function conceptUrl(concept, path = "", query = {}) {
  return withQuery(`${byId("work").dataset.root}concepts/${concept}/${path}`, query);
}

/** An address under the concept on screen, for the view and the proposal on screen. */
export function boardUrl(path, query = {}) {
  const { concept, view, proposal } = board().dataset;
  return conceptUrl(concept, path, { view, proposal, ...query });
}

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/** Plays a key that was pressed earlier into the field that now has the focus. Returns whether it was text. */
export function typeIntoField({ key, ctrlKey, metaKey }) {
  const isText = key.length === 1 && !ctrlKey && !metaKey;
  if (isText) document.execCommand("insertText", false, key);
  else if (key === "Backspace") document.execCommand("delete");
  return isText || key === "Backspace";
}

export function say(text, kind = "") {
  Object.assign(byId("status"), { textContent: text, className: kind });
}

export const warn = (text, status) => showNotice(byId("alert"), text, status);

export function showSaveState(state) {
  const label = byId("save-state");
  if (label.dataset.state === state) return;
  label.dataset.state = state;
  label.textContent = { saved: "Saved", saving: "Saving…", unsaved: "Not saved" }[state];
}
