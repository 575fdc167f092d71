// The list of concepts. The part up to the current one keeps its order; the rest follows the newest proposals.

import { board, byId, conceptUrl, parse, withQuery } from "./page.js";
import { fetchAhead, fetchFragment } from "./server.js";

const LOOK_AHEAD_AFTER_MS = 60; // once this board has been painted
let lookTimer;

const options = byId("queue-options");
const chosenOptions = () => Object.fromEntries(new FormData(options));

export const entries = () => [...byId("queue").querySelectorAll("a")];
const entryOf = (concept) => byId("queue").querySelector(`[data-concept="${concept}"]`);
const currentIndex = () => entries().indexOf(entryOf(board().dataset.concept));

export const neighbour = (by) => entries()[currentIndex() + by]?.dataset.concept;

export function nextOpen() {
  const [all, index] = [entries(), currentIndex()];
  const after = [...all.slice(index + 1), ...all.slice(0, Math.max(index, 0))];
  return after.find((entry) => entry.classList.contains("open"))?.dataset.concept;
}

const lookAhead = () => fetchAhead([neighbour(1), nextOpen()]);

export function showStatus(concept, status) {
  const entry = entryOf(concept);
  if (!entry || entry.className === status) return;
  const progress = byId("queue").querySelector("progress");
  progress.value += (status !== "open") - (entry.className !== "open");
  byId("done").textContent = progress.value;
  entry.className = status;
  entry.lastChild.textContent = { open: "", reviewed: "✓", approved: "✓✓" }[status];
}

function showCurrent() {
  const { concept, status } = board().dataset;
  const [old, entry] = [byId("queue").querySelector("[aria-current]"), entryOf(concept)];
  showStatus(concept, status);
  if (old === entry) return;
  old?.removeAttribute("aria-current");
  entry?.setAttribute("aria-current", "page");
  entry?.scrollIntoView({ block: "nearest" });
  clearTimeout(lookTimer);
  lookTimer = setTimeout(lookAhead, LOOK_AHEAD_AFTER_MS);
}

function addLinks() {
  for (const entry of entries()) entry.href = conceptUrl(entry.dataset.concept);
  entries()[0]?.removeAttribute("tabindex");
}

/** `wanted` says whether the answer, when it comes, is still of use. */
export async function reloadQueue({ keepPlace, wanted = () => true }) {
  const fresh = parse(await fetchFragment(withQuery(new URL(options.action).pathname, chosenOptions()))).firstElementChild;
  if (!wanted()) return;
  const { scrollTop } = byId("queue").querySelector("ol");
  const passed = keepPlace ? entries().slice(0, currentIndex() + 1) : [];
  const renewed = passed.map((entry) => (fresh.querySelector(`[data-concept="${entry.dataset.concept}"]`) ?? entry).parentElement);
  fresh.querySelector("ol").prepend(...renewed);
  byId("queue").replaceWith(fresh);
  fresh.querySelector("ol").scrollTop = keepPlace ? scrollTop : 0;
  addLinks();
  showCurrent();
}

options.addEventListener("change", async () => {
  const query = { ...Object.fromEntries(new URLSearchParams(location.search)), ...chosenOptions() };
  history.replaceState(null, "", withQuery(location.pathname, query));
  await reloadQueue({ keepPlace: false });
});
document.addEventListener("review:board", showCurrent);
addLinks();
showCurrent();
