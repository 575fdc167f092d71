// Dialogs and buttons that post an edit. The server answers with the event "edited", and the page is drawn again.

const dialog = () => document.getElementById("dialog");
let opener = "";

document.addEventListener("htmx:beforeRequest", ({ detail: { elt } }) => {
  if (elt !== document.body && !dialog().contains(elt)) opener = elt.id;
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target === dialog() && !target.open) target.showModal();
});

document.addEventListener("edited", async () => {
  dialog().close();
  const scrolled = scrollY;
  await htmx.ajax("GET", location.href, { target: "#main", select: "#main", swap: "outerHTML" });
  scrollTo(0, scrolled);
  (document.getElementById(opener) ?? document.getElementById("undo-last"))?.focus({ preventScroll: true });
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-close]")) dialog().close();
  target.closest("[data-dismiss]")?.closest(".notice").remove();
});
