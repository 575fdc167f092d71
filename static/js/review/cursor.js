// The word and sound under the cursor, and the selection. All are kept by key, and so survive a new board.

import { board, byId } from "./page.js";

let key = null;
let column = null;
const selected = new Set();
const unfolded = new Set();

export const allRows = () => [...board().querySelectorAll("[data-row]")];
export const rowOf = (rowKey) => board().querySelector(`[data-row="${rowKey}"]`);
export const current = () => rowOf(key);
export const letterOf = (row) => row?.closest("[data-letter]").dataset.letter;
export const rowsIn = (letter) => allRows().filter((row) => letterOf(row) === letter);
export const cells = () => [...(current()?.querySelectorAll(".sounds > i") ?? [])];
export const currentColumn = () => column;
export const hasSelection = () => selected.size > 0;
/** What an action applies to: the selection, or else the word under the cursor. */
export const chosen = () => (selected.size ? [...selected] : current() ? [key] : []);

const shownRows = () =>
  allRows().filter((row) => row.dataset.row === key || !row.matches(".set:not(.unfolded) .folded"));

export function place(row, newColumn = column) {
  if (!row) return;
  board().querySelector(".cursor")?.classList.remove("cursor");
  board().querySelector(".cell-cursor")?.classList.remove("cell-cursor");
  key = row.dataset.row;
  row.classList.add("cursor");
  const sounds = cells();
  column = newColumn === null || !sounds.length ? null : Math.max(0, Math.min(newColumn, sounds.length - 1));
  sounds[column]?.classList.add("cell-cursor");
  if (!byId("dialog").open) row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
  document.dispatchEvent(new Event("review:cursor"));
}

export function step(by) {
  const word = current()?.closest(".grid-word");
  if (word) {
    const next = by > 0 ? word.nextElementSibling : word.previousElementSibling;
    return place(next?.children[Math.min([...word.children].indexOf(current()), next.children.length - 1)]);
  }
  const rows = shownRows();
  place(rows[rows.indexOf(current()) + by]);
}

export function stepSideways(by) {
  const rows = allRows();
  if (board().dataset.view === "grid") place(rows[rows.indexOf(current()) + by]);
  else place(current(), column === null ? 0 : column + by);
}

export function stepSet(by) {
  const letters = [...new Set(allRows().map(letterOf))];
  goToSet(letters[letters.indexOf(letterOf(current())) + by]);
}

export function goToSet(letter) {
  const row = shownRows().find((one) => letterOf(one) === letter);
  place(row);
  return Boolean(row);
}

export const goToEnd = (last) => place(shownRows().at(last ? -1 : 0));

let doubtKey = null;

/** Through the words from the least certain on. It starts again from there once the cursor has been elsewhere. */
export function stepByDoubt(by) {
  const rows = allRows().filter((row) => row.dataset.certainty);
  const doubt = (row) => Number(row.dataset.certainty) + !row.classList.contains("proposed");
  rows.sort((one, other) => doubt(one) - doubt(other));
  const continues = doubtKey === key && rows.includes(current());
  place(rows[continues ? rows.indexOf(current()) + by : 0]);
  doubtKey = key;
}

export function select(row, on = !selected.has(row?.dataset.row)) {
  if (!row) return;
  selected[on ? "add" : "delete"](row.dataset.row);
  row.ariaSelected = on;
}

export function selectUpTo(row) {
  const rows = shownRows();
  const [from, to] = [rows.indexOf(current()), rows.indexOf(row)].sort((one, other) => one - other);
  rows.slice(from, to + 1).forEach((one) => select(one, true));
}

export function clearSelection() {
  for (const rowKey of selected) select(rowOf(rowKey), false);
  selected.clear();
}

export function toggleFold(letter) {
  if (!unfolded.delete(letter)) unfolded.add(letter);
  showFolds();
}

function showFolds() {
  for (const set of board().querySelectorAll(".set")) set.classList.toggle("unfolded", unfolded.has(set.dataset.letter));
}

export const isUnsorted = (row) => letterOf(row) === "";

/**
 * After the board was drawn again. A word that has gone leaves the cursor in its place. While `sorting`, one that has
 * been given a set hands it to the next that has none.
 */
export function restore(index, sorting = false) {
  showFolds();
  doubtKey = null;
  for (const rowKey of selected) if (rowOf(rowKey)) select(rowOf(rowKey), true); else selected.delete(rowKey);
  const rows = allRows();
  const next = sorting && !isUnsorted(current()) && (rows.slice(index).find(isUnsorted) ?? rows.find(isUnsorted));
  place(next || (current() ?? rows[Math.max(0, Math.min(index, rows.length - 1))]));
}

export function reset(rowKey = null) {
  selected.clear();
  unfolded.clear();
  key = rowKey;
  column = null;
  restore(0);
}
