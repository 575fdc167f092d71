// The discussion on the concept page.

import { byId, showSaveState } from "../review/page.js";
import { refresh } from "../review/server.js";
import { takeTurn } from "../review/turns.js";

// The panel is drawn anew for every word, and the page's head for every edit. Unsent text must survive that.
const drafts = new Map();
let wanted = new URLSearchParams(location.search).get("comment");

const commentForm = () => document.getElementById("comment-form");

function mention(name) {
  const box = commentForm().elements.text;
  const begun = box.value.slice(0, box.selectionStart).match(/@\S*$/)?.[0] ?? "";
  box.setRangeText(`@${name} `, box.selectionStart - begun.length, box.selectionEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/** The names that fit a mention being typed, or null if none is. */
function fittingNames(box) {
  const begun = box.value.slice(0, box.selectionStart).match(/(?:^|\s)@(\S*)$/)?.[1].toLowerCase();
  const names = [...box.form.querySelectorAll("[data-mention]")].map(({ dataset }) => dataset.mention);
  return begun === undefined ? null : names.filter((name) => name.toLowerCase().startsWith(begun));
}

function typeInComment(event) {
  const box = event.target;
  if (event.key === "Escape") box.blur();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.form.requestSubmit();
  if (event.key === "Tab" && fittingNames(box)?.length) {
    event.preventDefault();
    mention(fittingNames(box)[0]);
  }
}

document.addEventListener("keydown", (event) => {
  if (event.target.matches("#comment-form textarea")) typeInComment(event);
});
document.addEventListener("input", ({ target }) => {
  if (target.dataset.draft) drafts.set(target.dataset.draft, target.value);
  if (!target.matches("#comment-form textarea")) return;
  const fitting = fittingNames(target);
  for (const button of target.form.querySelectorAll("[data-mention]")) {
    button.hidden = fitting !== null && !fitting.includes(button.dataset.mention);
  }
});
document.addEventListener("mousedown", (event) => {
  if (!event.target.dataset?.mention) return;
  event.preventDefault(); // which keeps the focus in the box
  mention(event.target.dataset.mention);
});
document.addEventListener("click", ({ target }) => {
  if (!target.dataset.reply) return;
  replyWith(target);
  commentForm().elements.text.focus();
});

function replyWith({ dataset: { reply, author } }) {
  const { about } = commentForm().elements;
  about.querySelector(".reply")?.remove();
  about.add(Object.assign(new Option(`in reply to ${author}`, reply, false, true), { className: "reply" }));
}

function restoreDrafts() {
  for (const field of document.querySelectorAll("[data-draft]")) field.value ||= drafts.get(field.dataset.draft) ?? "";
}

/** The comment that a link has led to. What is written next answers it. */
function showWanted() {
  const comment = byId(`comment-${wanted}`);
  if (!comment) return;
  wanted = null;
  comment.classList.add("wanted");
  comment.scrollIntoView({ block: "center" });
  const button = comment.querySelector("[data-reply]");
  if (button && commentForm()) replyWith(button);
}

document.addEventListener("review:board", restoreDrafts);
document.addEventListener("htmx:afterSwap", restoreDrafts);
document.addEventListener("htmx:afterSettle", showWanted);
document.addEventListener("htmx:afterRequest", ({ detail: { requestConfig: { elt, verb }, successful } }) => {
  if (verb !== "post") return;
  showSaveState(successful ? "saved" : "unsaved");
  if (!successful || !elt.matches("#comment-form, #thread button")) return;
  if (elt.id === "comment-form") {
    drafts.delete(elt.elements.text.dataset.draft);
    elt.querySelector(".reply")?.remove();
    elt.reset();
    document.activeElement.blur();
  }
  takeTurn(refresh); // for the marks beside the words
});
