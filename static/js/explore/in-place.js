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
  await htmx.ajax("GET", location.href, { target: "#main", select: "#main", swap: "outerHTML settle:0ms" });
  scrollTo(0, scrolled);
  (document.getElementById(opener) ?? document.getElementById("undo-last"))?.focus({ preventScroll: true });
});

// The page's own notice would lie behind an open dialog.
function refuse(event, text) {
  const notice = dialog().open && dialog().querySelector(".notice.error");
  if (!notice) return;
  event.stopPropagation();
  notice.textContent = text;
  notice.hidden = false;
}

document.body.addEventListener("htmx:responseError", (event) => {
  const { xhr } = event.detail;
  const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  refuse(event, explained ? xhr.responseText : `Not saved (error ${xhr.status}).`);
});
document.body.addEventListener("htmx:sendError", (event) => refuse(event, "Not saved: the server cannot be reached."));

// After a session has ended, a request is led to the login page, which must not pass for an answer.
document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr } = event.detail;
  if (!xhr.responseURL || !new URL(xhr.responseURL).searchParams.has("next")) return;
  event.detail.shouldSwap = false;
  if (dialog().open) refuse(event, "Not saved: you have been logged out. Log in in another tab, then save again.");
  else location.reload();
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-close]")) dialog().close();
  target.closest("[data-dismiss]")?.closest(".notice").remove();
});
