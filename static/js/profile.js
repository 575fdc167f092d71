// Keeps an empty rule at the end of an orthography profile.

document.addEventListener("input", ({ target }) => {
  const last = target.closest(".rules tbody > :last-child");
  if (!last) return;
  last.after(last.cloneNode(true));
  for (const field of last.nextElementSibling.querySelectorAll("input")) field.value = "";
});
