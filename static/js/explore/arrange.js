// Ordering and grouping the languages. The whole arrangement is saved at once, as one edit.

const form = () => document.getElementById("arrangement");
const rows = () => [...form().querySelectorAll("tbody tr")];
const tick = (row) => row.querySelector('[type="checkbox"]');
const group = (row) => row.querySelector('[name="group"]');
const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };

let unsaved = false;
let dragged = null;
let lastTicked = null;

function changed(what) {
  unsaved = true;
  document.getElementById("save-arrangement").disabled = false;
  form().querySelector("[data-discard]").hidden = false;
  form().querySelector('[role="status"]').textContent = `${what} Not saved yet.`;
  for (const button of document.querySelectorAll("[data-needs-saved]")) button.disabled = true;
}

const withTicked = (row) => (tick(row).checked ? rows().filter((one) => tick(one).checked) : [row]);

// `place` counts the rows that stay.
function move(row, place) {
  const moving = withTicked(row);
  const staying = rows().filter((one) => !moving.includes(one));
  const next = staying[Math.max(place, 0)];
  if (next) next.before(...moving);
  else row.parentElement.append(...moving);
  changed(`${row.querySelector("a").textContent} is number ${rows().indexOf(row) + 1}.`);
}

document.addEventListener("keydown", (event) => {
  if (!event.target.matches(".handle")) return;
  const row = event.target.closest("tr");
  if (event.key in STEPS) {
    move(row, rows().indexOf(withTicked(row)[0]) + STEPS[event.key]);
    event.target.focus();
  } else if (event.key === " ") tick(row).checked = !tick(row).checked;
  else if (event.key === "Enter" && unsaved) form().requestSubmit();
  else return;
  event.preventDefault();
});

document.addEventListener("dragstart", (event) => {
  dragged = event.target.closest?.(".handle")?.closest("tr");
  if (!dragged) return;
  event.dataTransfer.setData("text/plain", "");
  event.dataTransfer.setDragImage(dragged, 20, 15);
});
document.addEventListener("dragover", (event) => {
  const over = dragged && event.target.closest?.("#arrangement tbody tr");
  if (!over) return;
  event.preventDefault();
  const moving = withTicked(dragged);
  if (moving.includes(over)) return;
  const isBelow = rows().indexOf(over) > rows().indexOf(dragged);
  move(dragged, rows().filter((one) => !moving.includes(one)).indexOf(over) + isBelow);
});
document.addEventListener("drop", (event) => dragged && event.preventDefault());
document.addEventListener("dragend", () => (dragged = null));

document.addEventListener("input", ({ target }) => {
  if (!target.matches('#arrangement [name="group"]')) return;
  for (const row of withTicked(target.closest("tr"))) if (group(row) !== target) group(row).value = target.value;
  changed("Groups changed.");
});

document.addEventListener("click", ({ target, shiftKey }) => {
  if (target.matches("[data-gather]")) {
    const gathered = Map.groupBy(rows(), (row) => group(row).value.trim());
    form().querySelector("tbody").append(...[...gathered.values()].flat());
    changed("Gathered by group.");
  } else if (target.matches("[data-discard]")) {
    unsaved = false;
    location.reload();
  } else if (target.matches('#arrangement [type="checkbox"]')) {
    const row = target.closest("tr");
    const ends = [rows().indexOf(lastTicked), rows().indexOf(row)].sort((a, b) => a - b);
    if (shiftKey && ends[0] >= 0) for (const one of rows().slice(ends[0], ends[1] + 1)) tick(one).checked = target.checked;
    lastTicked = row;
  }
});

document.addEventListener("edited", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
