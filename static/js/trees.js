// A branch is a plain link. This shows its evidence beside the tree without loading the page again.

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-panel] a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const tree = link.closest("[data-panel]");
  const address = new URL(link.getAttribute("href"), location.href);
  tree.querySelector("[aria-current]")?.removeAttribute("aria-current");
  link.setAttribute("aria-current", "true");
  history.replaceState(null, "", address);
  const panel = document.getElementById("branch");
  htmx.ajax("GET", tree.dataset.panel + address.search, { source: panel, target: panel });
  panel.parentElement.scrollTop = 0;
});

// A field that the chosen method hides is neither checked nor sent.
function disableHiddenFields() {
  for (const field of document.querySelectorAll(".tree-form .fields > div")) {
    field.querySelector("input, select").disabled = getComputedStyle(field).display === "none";
  }
}
document.addEventListener("change", disableHiddenFields);
document.addEventListener("htmx:afterSettle", disableHiddenFields);
addEventListener("pageshow", disableHiddenFields);
