// Everything that a key or a button does.

import * as cursor from "./cursor.js";
import { beforeText, openForm, openHelp } from "./dialogs.js";
import { startComment } from "./evidence.js";
import { openHeatMap } from "./heat-map.js";
import { board, byId, canEdit, say } from "./page.js";
import * as queue from "./queue.js";
import { openSearch } from "./search.js";
import { act, openConcept, Refused, untouchedSince } from "./server.js";

const VIEWS = ["words", "morphemes", "grid"];
const GLANCE_MS = 400;
const PROMPTS = { move: "Move to which set?", merge: "Merge into which set?", alsoPut: "Put in which set as well?", go: "Go to which set?" };

// What the next letter means, and how many times past Z it counts.
let intent = null;
let lap = 1;

export const isPicking = () => intent !== null;

function slip(text) {
  throw new Refused(text, { cause: "slip" });
}

const edit = (action, fields) => (canEdit ? act(action, fields) : slip("You can read these sets, but not change them."));
const form = (name, check) => (canEdit ? beforeText(() => (check?.(), openForm(name))) : edit());
const push = (key, otherwise) => (document.querySelector(`[data-key="${key}"]`) ?? slip(otherwise)).click();
const ownSet = () => cursor.letterOf(cursor.current()) || slip("This word is in no set yet: + starts one.");
const ownColumn = () => cursor.currentColumn() ?? slip("Choose a sound first, with ← and →.");

function awaitLetter(newIntent, newLap) {
  [intent, lap] = [newIntent, newLap];
  byId("sets").classList.toggle("picking", intent !== null);
  if (intent || lap > 1) say(`${PROMPTS[intent] ?? `A${lap} to Z${lap}:`} Press its letter${intent ? ", or click its letter" : ""}. Esc cancels.`, "prompt");
  else if (byId("status").className === "prompt") say("");
}

function editAlignment(action) {
  const keys = cursor.chosen().filter((key) => cursor.letterOf(cursor.rowOf(key)) === ownSet());
  return edit(action, { rows: keys.join(" "), number: ownColumn() });
}

async function goBack(action) {
  await edit(action);
  if (board().dataset.wide) await queue.reloadQueue({ keepPlace: true });
}

export const commands = {
  step: cursor.step,
  stepSideways: cursor.stepSideways,
  stepSet: cursor.stepSet,
  stepByDoubt: cursor.stepByDoubt,
  goToEnd: cursor.goToEnd,
  select: () => cursor.select(cursor.current()),
  selectSet: () => cursor.rowsIn(cursor.letterOf(cursor.current())).forEach((row) => cursor.select(row, true)),
  extend(by) {
    cursor.select(cursor.current(), true);
    cursor.step(by);
    cursor.select(cursor.current(), true);
  },
  escape() {
    cursor.clearSelection();
    cursor.place(cursor.current(), null);
  },
  unfold: (letter) => cursor.toggleFold(letter ?? ownSet()),

  go: (letter) => cursor.goToSet(letter),
  move: (target) => edit("move", { target }),
  merge: (target, source = ownSet()) => edit("merge", { source, target }),
  alsoPut: (target) => edit("also-put", { target }),
  split: () => edit("split"),
  splitSingly: () => edit("split-singly"),
  unjudge: () => edit("unjudge"),
  nextBest() {
    const { row, nextBest } = cursor.current()?.dataset ?? {};
    return nextBest ? edit("move", { rows: row, target: nextBest }) : slip("This word has no next best set.");
  },
  suggestion(number) {
    const button = byId("suggestions").querySelector(`[data-argument="${number}"]`) ?? slip(`There is no suggestion ${number}.`);
    const { action, source, word, target } = button.dataset;
    cursor.place(word ? cursor.rowOf(word) : cursor.rowsIn(source)[0]);
    return edit(action, { source, target, rows: word });
  },
  link: (number) => edit("link", { source: ownSet(), number }),

  async accept(pressed = performance.now()) {
    const { concept, name, status, unjudged } = board().dataset;
    if (!canEdit || (status !== "open" && unjudged === "0")) return commands.stepConcept(1);
    if (pressed < untouchedSince() + GLANCE_MS) slip(`“${name}” had only just opened, and was not accepted.`);
    const then = queue.nextOpen();
    await edit("accept", { then: then ?? "" });
    queue.showStatus(concept, "reviewed");
    if (!then) say("Accepted. No open concept is left in this queue.", "prompt");
  },
  reopen: () => edit("reopen"),
  stepConcept: (by) => openConcept(queue.neighbour(by) ?? slip("The queue ends here.")),
  view: (name) => openConcept(board().dataset.concept, name ?? VIEWS[(VIEWS.indexOf(board().dataset.view) + 1) % VIEWS.length]),
  undo: () => goBack("undo"),
  redo: () => goBack("redo"),

  doubt: () => edit("doubt"),
  loan: () => edit("loan"),
  annotate: () => form("annotate"),
  describe: () => form("describe", ownSet),
  correctWord: () => form("correct-word"),
  addWord: () => form("add-word"),

  addGap: () => editAlignment("add-gap"),
  removeGap: () => editAlignment("remove-gap"),
  // A Mac has no other delete key.
  backspace: () => (cursor.currentColumn() === null ? commands.unjudge() : commands.removeGap()),
  column: () => editAlignment("column"),
  keepAlignment: () => edit("keep-alignment"),
  realign: () => edit("realign", { source: ownSet() }),
  boundary() {
    const before = cursor.cells().slice(0, ownColumn());
    const number = before.filter((cell) => !cell.classList.contains("k-gap")).length;
    return edit("boundary", { rows: cursor.current().dataset.row, number });
  },
  derive: (rule) => edit(`derive-${rule}`),

  comment: () => beforeText(startComment),
  approve: () => push("}", "Only a curator approves, and only a concept that has been reviewed."),
  sendBack: () => beforeText(() => push("{", "Only a curator sends a concept back, and only one that has been reviewed.")),
  search: openSearch,
  heatMap: openHeatMap,
  help: openHelp,
};

export const stopPicking = () => awaitLetter(null, 1);

export function perform(name, ...given) {
  if (name === "pick") return awaitLetter(given[0], 1);
  if (name === "nextLap") return awaitLetter(intent, lap + 1);
  const [meant, suffix] = [intent, lap > 1 ? lap : ""];
  stopPicking();
  if (meant && name === "accept") return undefined; // Enter at a prompt is no verdict on the concept
  if (name !== "letter") return commands[name](...given);
  const [letter, shift] = [given[0] + suffix, given[1]];
  if (!cursor.rowsIn(letter).length) slip(`There is no set ${letter}. + starts a new one.`);
  return commands[meant ?? (shift ? "merge" : "move")](letter);
}

document.addEventListener("review:board", stopPicking);
