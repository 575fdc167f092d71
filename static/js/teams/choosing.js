// Choosing concepts from a long list.

const boxes = [...document.querySelectorAll("input[name=concept]")];
let lastClicked = null;

function sample() {
  const shuffled = boxes.map((box) => [Math.random(), box]).sort(([a], [b]) => a - b);
  return shuffled.slice(0, document.getElementById("sample-size").valueAsNumber).map(([, box]) => box);
}

const CHOICES = { all: () => boxes, none: () => [], open: () => boxes.filter((box) => box.dataset.status === "open"), sample };

function showCount() {
  const count = boxes.filter((box) => box.checked).length;
  document.getElementById("chosen-count").value = count;
  for (const button of document.querySelectorAll("[data-needs-choice]")) button.disabled = !count;
}

function choose({ target, shiftKey }) {
  if (target.dataset.choose) {
    const chosen = new Set(CHOICES[target.dataset.choose]());
    for (const box of boxes) box.checked = chosen.has(box);
  } else if (boxes.includes(target)) {
    if (shiftKey && lastClicked) {
      const [from, to] = [boxes.indexOf(lastClicked), boxes.indexOf(target)].sort((a, b) => a - b);
      for (const box of boxes.slice(from, to + 1)) box.checked = target.checked;
    }
    lastClicked = target;
  }
  showCount();
}

if (boxes.length) {
  document.addEventListener("click", choose);
  document.getElementById("sample-size").addEventListener("keydown", ({ key }) => key === "Enter" && document.querySelector("[data-choose=sample]").click());
  addEventListener("pageshow", showCount); // the back button restores the ticks
  showCount();
}
