// A classic script in the head, so that the page never flashes in the wrong theme.
document.documentElement.dataset.theme = localStorage.theme ?? "";

document.addEventListener("click", ({ target }) => {
  if (!target.closest("#theme")) return;
  const dark = localStorage.theme ? localStorage.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.dataset.theme = localStorage.theme = dark ? "light" : "dark";
});
