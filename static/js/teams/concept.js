// The comment box of the concept page.

// The panel is drawn anew for every word, and an unsent comment must survive that.
const drafts = new Map();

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
  if (!target.matches("#comment-form textarea")) return;
  drafts.set(target.form.dataset.concept, target.value);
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
document.addEventListener("htmx:afterSwap", () => {
  const form = commentForm();
  if (form && !form.elements.text.value) form.elements.text.value = drafts.get(form.dataset.concept) ?? "";
});
document.addEventListener("htmx:afterRequest", ({ detail: { elt, successful } }) => {
  if (elt.id !== "comment-form" || !successful) return;
  drafts.delete(elt.dataset.concept);
  elt.reset();
  document.activeElement.blur();
});
