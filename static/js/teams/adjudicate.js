// Deciding a concept's differences by keyboard. The decisions are the form's own <select>s.

import { keyOf, nameKeys } from "../keyboard.js";

// A conflict draws the form anew.
let form;
let decisions;
let reason;

const decisionsIn = (dispute) => [...dispute.querySelectorAll("select")];
const said = (decision, side) => decision.closest("tr").querySelectorAll("[data-said]")[side]?.dataset.said;

/** Marks whoever the decisions follow. */
function showSides() {
  for (const button of form.querySelectorAll("[data-side]")) {
    const follows = (decision) => decision.value && decision.value === said(decision, button.dataset.side);
    button.setAttribute("aria-pressed", decisionsIn(button.closest(".dispute")).every(follows));
  }
}

function goTo(field) {
  field?.focus({ preventScroll: true });
  // All of its dispute if that fits, and in any case its own row.
  for (const part of [field?.closest(".dispute"), field]) part?.scrollIntoView({ block: "nearest" });
}

function sideWith(dispute, side) {
  const own = decisionsIn(dispute);
  if (said(own[0], side) === undefined) return;
  for (const decision of own) decision.value = said(decision, side);
  goTo(own.find((decision) => !decision.value) ?? decisions[decisions.indexOf(own.at(-1)) + 1] ?? reason);
}

/** Pressed again, a letter goes on from A to A2. */
function chooseByLetter(decision, letter) {
  const fitting = [...decision.options].map(({ value }) => value).filter((value) => value[0]?.toUpperCase() === letter);
  if (fitting.length) decision.value = fitting[(fitting.indexOf(decision.value) + 1) % fitting.length];
}

function setApart(decision) {
  const others = decisions.filter((other) => other !== decision).map(({ value }) => value);
  const spare = [decision, ...decisions].map(({ dataset }) => dataset.own).find((own) => own && !others.includes(own));
  if (decision.dataset.own) decision.value = spare;
}

function commandFor(event) {
  const [key, { target }] = [keyOf(event), event];
  const place = decisions.indexOf(target);
  if (target === reason) return (key === "ArrowUp" || key === "Escape") && (() => goTo(decisions.at(-1)));
  if (key === "[" || key === "]") return () => document.querySelector(`[data-key="${key}"]`)?.click();
  if (place < 0) return undefined;
  if (key === "ArrowUp") return () => goTo(decisions[place - 1]);
  if (key === "ArrowDown") return () => goTo(decisions[place + 1] ?? reason);
  if (key === "Enter") return () => goTo(decisions.find((decision) => !decision.value) ?? reason);
  if (key === "+") return () => setApart(target);
  if (/^[1-9]$/.test(key)) return () => sideWith(target.closest(".dispute"), key - 1);
  return /^[A-Z]$/.test(key) && (() => chooseByLetter(target, key));
}

document.addEventListener("keydown", (event) => {
  // Many keyboards type brackets with AltGr or Option, which arrive as Ctrl+Alt or Alt.
  const command = !event.metaKey && (event.altKey ? "[]".includes(event.key) : !event.ctrlKey) && commandFor(event);
  if (!command) return;
  event.preventDefault();
  command();
  showSides();
});
document.addEventListener("click", ({ target }) => {
  if (!form.contains(target)) return;
  const side = target.closest("[data-side]");
  if (side) sideWith(side.closest(".dispute"), side.dataset.side);
  else if (!target.closest("select")) goTo(target.closest("tbody tr")?.querySelector("select"));
  showSides();
});
document.addEventListener("change", showSides);

function start() {
  form = document.getElementById("verdict");
  decisions = [...form.querySelectorAll("select")];
  reason = document.getElementById("reason");
  nameKeys();
  showSides();
  goTo(decisions[0] ?? form.querySelector(".verdict-bar button"));
}

document.addEventListener("htmx:afterSettle", start);
start();
