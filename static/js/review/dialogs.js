import * as cursor from "./cursor.js";
import { boardUrl, byId, parse, warn, typeIntoField } from "./page.js";
import { act, fetchFragment, Refused } from "./server.js";
import { dropWaiting, takeTurn } from "./turns.js";

const dialog = byId("dialog");
const submitters = new WeakMap();

export function showDialog(content) {
  dialog.replaceChildren(content);
  dialog.showModal();
  return dialog;
}

export function closeDialog() {
  dialog.close();
  cursor.place(cursor.current());
}

export const openHelp = () => void showDialog(byId("help").content.cloneNode(true));

/** `submit` runs in its turn, whether Enter was pressed now or typed ahead. */
export function onSubmit(form, submit) {
  submitters.set(form, submit);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    takeTurn(() => dialog.open && submit(event.submitter));
  });
}

export async function openForm(name) {
  const html = await fetchFragment(boardUrl(`dialog/${name}/`, { row: cursor.current()?.dataset.row }));
  const form = showDialog(parse(html)).querySelector("form");
  const field = document.activeElement;
  field.setSelectionRange?.(field.value.length, field.value.length);
  onSubmit(form, (submitter) => save(form, submitter));
}

/** A refusal leaves the dialog open, with all that was typed. */
async function save(form, submitter) {
  try {
    await act(form.dataset.action, Object.fromEntries(new FormData(form, submitter)));
    closeDialog();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    // Saving again replaces what the other person wrote, so that takes a key pressed after reading this.
    const advice = error.cause === "conflict" ? " Cancel to see it, or save again to replace it with yours." : "";
    Object.assign(form.querySelector("[role=alert]"), { textContent: error.message + advice, hidden: false });
    dropWaiting();
    warn("");
  }
}

export function typeIntoDialog(event) {
  const { key, shiftKey } = event;
  const field = document.activeElement;
  if (key === "Escape") return closeDialog();
  if (key === "Enter" && field.form) return submitters.get(field.form)();
  if (key === "Tab" && field.form) {
    const fields = [...field.form.elements].filter((one) => one.type !== "hidden");
    return fields[fields.indexOf(field) + (shiftKey ? -1 : 1)]?.focus();
  }
  if (!typeIntoField(event)) field.dispatchEvent(new KeyboardEvent("replayed", { key }));
}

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
