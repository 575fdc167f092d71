// Searches and choices that redraw part of the page. The address follows them, so that it can be reloaded or shared.

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.shouldSwap && detail.requestConfig.elt.matches("[data-live]")) {
    history.replaceState(null, "", detail.xhr.responseURL);
  }
});

// A correspondence's words come beside the table, which stays where it is.
document.addEventListener("click", (event) => {
  const match = event.target.closest(".match");
  if (!match || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  document.querySelector(".match[aria-current]")?.removeAttribute("aria-current");
  match.setAttribute("aria-current", "true");
  history.replaceState(null, "", match.href);
  htmx.ajax("GET", match.href, { target: "#examples", select: "#examples", swap: "outerHTML" });
});
