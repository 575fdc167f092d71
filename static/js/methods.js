// A run's page: the slider's figure, and choosing a concept from the list of differences without losing the slider.

const slider = document.getElementById("threshold");
slider?.addEventListener("input", () => {
  document.querySelector("output[for=threshold]").value = slider.valueAsNumber.toFixed(2);
});

document.getElementById("differences")?.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-concept]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const choice = document.getElementById("concept");
  choice.value = link.dataset.concept;
  choice.dispatchEvent(new Event("change"));
  choice.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", link.href);
});
