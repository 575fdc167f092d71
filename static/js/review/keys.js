// Letters name sets, so every command has another key.

import { keyOf } from "../keyboard.js";
import { perform } from "./commands.js";
import { typeIntoDialog } from "./dialogs.js";
import { byId, typeIntoField } from "./page.js";
import { busy, takeTurn } from "./turns.js";

const KEYS = {
  ArrowUp: ["step", -1], ArrowDown: ["step", 1], ArrowLeft: ["stepSideways", -1], ArrowRight: ["stepSideways", 1],
  PageUp: ["stepSet", -1], PageDown: ["stepSet", 1], Home: ["goToEnd", false], End: ["goToEnd", true],
  ",": ["stepByDoubt", -1], ".": ["stepByDoubt", 1], "[": ["stepConcept", -1], "]": ["stepConcept", 1],
  " ": ["select"], Escape: ["escape"], ">": ["unfold"], "\\": ["view"], "/": ["search"], ":": ["heatMap"],
  0: ["help"], F1: ["help"], ";": ["nextLap"], "'": ["pick", "go"], "&": ["pick", "alsoPut"],
  "@": ["comment"], "{": ["sendBack"], "}": ["approve"],
  "=": ["nextBest"], "+": ["split"], "%": ["splitSingly"], Delete: ["unjudge"],
  "?": ["doubt"], "<": ["loan"], '"': ["annotate"], "#": ["describe"], "!": ["correctWord"], _: ["addWord"],
  "-": ["addGap"], Backspace: ["backspace"], "(": ["column"], ")": ["keepAlignment"], "*": ["realign"], "|": ["boundary"],
};
const SECOND_ENTER_MS = 1_000;
const WITH_SHIFT = { ArrowUp: ["extend", -1], ArrowDown: ["extend", 1] };
const WITH_CONTROL = { A: ["selectSet"], Z: ["undo"], Y: ["redo"] };
// A held key must not accept concept after concept unseen.
const MAY_REPEAT = new Set(["step", "stepSideways", "stepSet", "stepByDoubt", "extend", "stepConcept", "undo", "redo"]);

export function commandFor(event) {
  const key = keyOf(event);
  const isLetter = /^[A-Z]$/.test(key);
  // Many keyboards type brackets with AltGr or Option, which arrive as Ctrl+Alt or Alt.
  if (event.altKey && !/^[^\p{L}\d\s]$/u.test(event.key)) return undefined;
  if ((event.ctrlKey || event.metaKey) && !event.altKey) return key === "Z" && event.shiftKey ? ["redo"] : WITH_CONTROL[key];
  if (key === "Enter") return ["accept", event.timeStamp];
  if (isLetter) return ["letter", key, event.shiftKey];
  if (/^[1-9]$/.test(key)) return ["suggestion", key];
  return (event.shiftKey && WITH_SHIFT[key]) || KEYS[key];
}

function belongsToControl({ target, key }) {
  if (key === "Escape") return document.querySelector(":popover-open"); // from any other control, back to the words
  if (target.closest("dialog[open], input, textarea, select, [popover]")) return true;
  return (key === "Enter" || key === " ") && target.closest("button, a, summary");
}

// When Enter was last pressed in a field or a dialog, unless another key has followed.
let submitted = -Infinity;

/** One Enter too many, after the one that closed a dialog, must not accept the concept. */
function isSecondEnter({ key, timeStamp }, inField) {
  const isSecond = key === "Enter" && !inField && timeStamp - submitted < SECOND_ENTER_MS;
  submitted = key === "Enter" && (inField || isSecond) ? timeStamp : -Infinity;
  return isSecond;
}

document.addEventListener("keydown", (event) => {
  if (byId("dialog").open && !busy()) isSecondEnter(event, true);
}, { capture: true });

document.addEventListener("keydown", (event) => {
  const dialogOpen = byId("dialog").open;
  if (dialogOpen ? !busy() : belongsToControl(event)) return;
  const command = commandFor(event);
  // Text typed ahead of a dialog or a field that is still on its way goes into it.
  const text = busy() && !event.ctrlKey && !event.metaKey && (event.key.length === 1 || event.key === "Tab");
  if (!command && !text) return;
  event.preventDefault();
  if (event.repeat && (busy() || !MAY_REPEAT.has(command?.[0]))) return;
  takeTurn(() => {
    const field = document.activeElement.closest("input, textarea");
    if (isSecondEnter(event, byId("dialog").open || field)) return undefined;
    if (byId("dialog").open) return typeIntoDialog(event);
    if (field && event.key === "Enter" && field.matches("input")) return field.form?.requestSubmit();
    if (field && event.key !== "Escape") return typeIntoField(event);
    field?.closest(":popover-open")?.hidePopover();
    return command && perform(...command);
  });
});
