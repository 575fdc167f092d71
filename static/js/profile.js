// Keeps an empty rule at the end of an orthography profile.

const rules = document.querySelector(".rules tbody");
const blank = rules.lastElementChild.cloneNode(true);

rules.addEventListener("input", ({ target }) => {
  if (rules.lastElementChild.contains(target)) rules.append(blank.cloneNode(true));
});
