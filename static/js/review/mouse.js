import { isPicking, perform, stopPicking } from "./commands.js";
import * as cursor from "./cursor.js";
import { byId, canEdit } from "./page.js";
import { openConcept } from "./server.js";
import { busy, takeTurn } from "./turns.js";

const letterAt = (element) => element.closest?.("#board [data-letter]")?.dataset.letter;

function mark(className, elements) {
  for (const old of document.querySelectorAll(`.${className}`)) old.classList.remove(className);
  for (const element of elements) element?.classList.add(className);
}

function clickWord(key, column, { ctrlKey, metaKey, shiftKey }) {
  const row = cursor.rowOf(key);
  if (!row) return;
  if (shiftKey) {
    cursor.selectUpTo(row);
  } else if (ctrlKey || metaKey) {
    if (!cursor.hasSelection() && row !== cursor.current()) cursor.select(cursor.current(), true);
    cursor.select(row);
  } else {
    cursor.clearSelection();
  }
  cursor.place(row, column);
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const [button, row, entry] = ["[data-command]", "[data-row]", "#queue a"].map((selector) => target.closest(selector));
  const letter = letterAt(target);
  // A click on a word only ever moves the cursor, so that a forgotten “Move to…” cannot move anything.
  const picks = isPicking() && letter && (!row || target.matches(".morpheme > b"));
  if (!picks) stopPicking();
  if (button && busy() && button.matches(".primary, #suggestions button")) return; // it is about to mean something else
  if (button) {
    button.closest("[popover]")?.hidePopover();
    cursor.current()?.focus({ preventScroll: true });
    takeTurn(() => perform(button.dataset.command, button.dataset.argument));
  } else if (picks) {
    takeTurn(() => perform("letter", letter));
  } else if (row) {
    const cell = target.closest(".sounds > i");
    takeTurn(() => clickWord(row.dataset.row, cell && [...cell.parentElement.children].indexOf(cell), event));
  } else if (letter) {
    takeTurn(() => cursor.goToSet(letter));
  } else if (entry && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    takeTurn(() => openConcept(entry.dataset.concept));
  }
});

byId("sets").addEventListener("dblclick", ({ target }) => {
  if (canEdit && target.closest(".form")) takeTurn(() => perform("correctWord"));
});

for (const type of ["mouseover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    const { word, source, target: letter } = target.closest?.("#suggestions button")?.dataset ?? {};
    const set = (name) => name && document.querySelector(`.set[data-letter="${name}"]`);
    mark("hinted", [word ? cursor.rowOf(word) : set(source), set(letter)].filter(Boolean));
  });
}

let dragged = null;

function dropZone({ target }) {
  if (!dragged) return null;
  return target.closest?.(dragged.row ? "#board [data-letter]:not([data-letter='']), [data-drop]" : "#board [data-letter]:not([data-letter=''])");
}

document.addEventListener("dragstart", ({ target, dataTransfer }) => {
  dragged = canEdit && target.closest?.("#board") ? { row: target.dataset.row, letter: letterAt(target) } : null;
  if (dragged) dataTransfer.setData("text/plain", target.textContent);
});
document.addEventListener("dragover", (event) => {
  const zone = dropZone(event);
  mark("drop-target", [zone]);
  if (zone) event.preventDefault();
});
document.addEventListener("dragend", () => mark("drop-target", []));
document.addEventListener("drop", (event) => {
  const zone = dropZone(event);
  if (!zone) return;
  event.preventDefault();
  const [{ row, letter }, target] = [dragged, zone.dataset.letter];
  if (target === letter) return;
  takeTurn(() => {
    if (!row) return perform("merge", target, letter);
    if (!cursor.chosen().includes(row)) cursor.clearSelection();
    cursor.place(cursor.rowOf(row));
    return target ? perform("move", target) : perform("split");
  });
});
