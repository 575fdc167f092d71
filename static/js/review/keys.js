// Letters name sets, so every command has another key.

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
  "@": ["comment"], "{": ["push", "{"], "}": ["push", "}"],
  Enter: ["accept"], "=": ["nextBest"], "+": ["split"], "%": ["splitSingly"], Delete: ["unjudge"],
  "?": ["doubt"], "<": ["loan"], '"': ["annotate"], "#": ["describe"], "!": ["correctWord"], _: ["addWord"],
  "-": ["addGap"], Backspace: ["removeGap"], "(": ["column"], ")": ["keepAlignment"], "*": ["realign"], "|": ["boundary"],
};
const WITH_SHIFT = { ArrowUp: ["extend", -1], ArrowDown: ["extend", 1] };
const WITH_CONTROL = { A: ["selectSet"], Z: ["undo"], Y: ["redo"] };
// A held key must not accept concept after concept unseen.
const MAY_REPEAT = new Set(["step", "stepSideways", "stepSet", "stepByDoubt", "extend", "stepConcept", "undo", "redo"]);

/** On a keyboard of another script, the Latin letter in the same place. */
function letterOf({ key, code }) {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  return /^\p{L}$/u.test(key) ? code.match(/^Key(.)$/)?.[1] : undefined;
}

function commandFor(event) {
  const letter = letterOf(event);
  // Many keyboards type brackets with AltGr or Option, which arrive as Ctrl+Alt or Alt.
  if (event.altKey && (letter || !/^[^\w\s]$/.test(event.key))) return undefined;
  if ((event.ctrlKey || event.metaKey) && !event.altKey) return letter === "Z" && event.shiftKey ? ["redo"] : WITH_CONTROL[letter];
  if (letter) return ["letter", letter, event.shiftKey];
  if (/^[1-9]$/.test(event.key)) return ["suggestion", event.key];
  return (event.shiftKey && WITH_SHIFT[event.key]) || KEYS[event.key];
}

function belongsToControl({ target, key }) {
  if (key === "Escape") return document.querySelector(":popover-open"); // from any other control, back to the words
  if (target.closest("dialog[open], input, textarea, select, [popover]")) return true;
  return (key === "Enter" || key === " ") && target.closest("button, a, summary");
}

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
    if (byId("dialog").open) return typeIntoDialog(event);
    const field = document.activeElement.closest("input, textarea");
    if (field && event.key === "Enter" && field.matches("input")) return field.form?.requestSubmit();
    if (field && event.key !== "Escape") return typeIntoField(event);
    field?.closest(":popover-open")?.hidePopover();
    return command && perform(...command);
  });
});
