import { chooseLayout, layout, LAYOUTS, nameKeys } from "../keyboard.js";
import { newKey, showNotice } from "../requests.js";
import * as cursor from "./cursor.js";
import { boardUrl, byId, parse, showSaveState, typeIntoField, warn } from "./page.js";
import { act, fetchFragment, Refused } from "./server.js";
import { dropWaiting, takeTurn } from "./turns.js";

const dialog = byId("dialog");
let submit = null; // of the open dialog's form
let sent = {}; // the last content that was sent, and its key

/** `onSubmit` runs in its turn, whether Enter was pressed now or typed ahead. */
export function showDialog(content, onSubmit = null) {
  submit = onSubmit;
  dialog.replaceChildren(content);
  dialog.showModal();
  prepare();
  return dialog;
}

function prepare() {
  htmx.process(dialog);
  nameKeys();
  const field = dialog.querySelector("form :is(input:not([type=hidden]), textarea)");
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

export function closeDialog() {
  dialog.close();
  dialog.replaceChildren();
  showSaveState("saved");
  cursor.place(cursor.current());
}

export function openHelp() {
  const choice = showDialog(byId("help").content.cloneNode(true)).querySelector("select");
  choice.append(...Object.entries(LAYOUTS).map(([key, { name }]) => new Option(name, key, false, key === layout())));
  choice.addEventListener("change", () => chooseLayout(choice.value));
}

/** Runs a command that is to be followed by text. If it fails, a dialog takes that text, which would move words. */
export async function beforeText(command, text = "") {
  try {
    await command();
    if (text) document.execCommand("insertText", false, text);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    const form = showDialog(byId("unopened").content.cloneNode(true), () => {
      closeDialog();
      return beforeText(command, form.elements.text.value);
    }).querySelector("form");
    form.elements.text.value = text;
    showNotice(form.querySelector("[role=alert]"), error.message, error.status);
  }
}

export async function openForm(name) {
  sent = {};
  showDialog(parse(await fetchFragment(boardUrl(`dialog/${name}/`, { row: cursor.current()?.dataset.row }))), save);
}

/** A refusal leaves the dialog open, with all that was typed. After a conflict, the server has drawn it again. */
async function save(submitter) {
  const form = byId("dialog-form");
  const fields = Object.fromEntries(new FormData(form, submitter));
  const content = JSON.stringify(fields);
  if (sent.content !== content) sent = { content, key: newKey() };
  try {
    await act(form.dataset.action, { ...fields, key: sent.key }, { once: true });
    closeDialog();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (byId("dialog-form") !== form) prepare();
    showNotice(dialog.querySelector("[role=alert]"), error.message, error.status);
    dropWaiting(); // saving again may replace what someone else wrote, so that takes a key pressed after reading this
    warn("");
  }
}

export function typeIntoDialog(event) {
  const { key, shiftKey } = event;
  const field = document.activeElement;
  if (key === "Escape") return closeDialog();
  if (key === "Enter" && field.form) return submit();
  if (key === "Tab" && field.form) {
    const fields = [...field.form.elements].filter((one) => one.type !== "hidden");
    return fields[fields.indexOf(field) + (shiftKey ? -1 : 1)]?.focus();
  }
  if (!typeIntoField(event)) field.dispatchEvent(new KeyboardEvent("replayed", { key }));
}

dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  takeTurn(() => dialog.open && submit(event.submitter));
});
dialog.addEventListener("click", ({ target }) => target.closest("[data-close]") && closeDialog());
dialog.addEventListener("cancel", closeDialog);
dialog.addEventListener("keydown", (event) => {
  const sends = event.key === "Enter" && !event.shiftKey && !event.isComposing && event.target.matches("textarea");
  if (sends && document.body.ariaBusy !== "true") {
    event.preventDefault();
    event.stopPropagation();
    event.target.form.requestSubmit();
  }
});
