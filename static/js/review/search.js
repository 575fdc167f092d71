// Finding a word on this page, or another concept.

import * as cursor from "./cursor.js";
import { closeDialog, showDialog } from "./dialogs.js";
import { byId } from "./page.js";
import { openConcept } from "./server.js";

const MAX_RESULTS = 10;
const plain = (text) => text.normalize("NFKD").replace(/[\p{M}ˈˌ*]/gu, "").replaceAll("ɡ", "g").replaceAll("ː", ":").toLowerCase();

function candidates() {
  const words = cursor.allRows().map((row) => {
    const language = row.closest(".grid-word") ?? row;
    const form = row.querySelector(".ipa");
    const parts = [language.querySelector(".language").textContent, form.title || form.textContent];
    return { parts, kind: `set ${cursor.letterOf(row) || "–"}`, go: () => cursor.place(row) };
  });
  const sets = [...document.querySelectorAll(".set[data-name]")].map(({ dataset: { name, letter } }) => ({
    parts: [`set ${name}`], kind: `set ${letter}`, go: () => cursor.goToSet(letter),
  }));
  const concepts = JSON.parse(byId("concept-names").textContent).map(([concept, name]) => ({
    parts: [name], kind: "concept", go: () => openConcept(concept),
  }));
  return [...words, ...concepts, ...sets];
}

/** Lower is better: the whole of a name, its start, or anywhere in it. */
function distance({ parts }, query) {
  const names = [...parts, parts.join(" ")].map(plain);
  return [(name) => name === query, (name) => name.startsWith(query), (name) => name.includes(query)].findIndex((fits) => names.some(fits));
}

export function openSearch() {
  const form = showDialog(byId("search").content.cloneNode(true), () => {
    closeDialog();
    return results[chosen]?.go();
  }).querySelector("form");
  const [input, list] = [form.querySelector("input"), form.querySelector("ul")];
  const all = candidates();
  let results = [];
  let chosen = 0;

  function choose(index) {
    chosen = Math.max(0, Math.min(index, results.length - 1));
    [...list.children].forEach((item, place) => item.classList.toggle("chosen", place === chosen));
  }

  function listItem({ parts, kind }, index) {
    const item = document.createElement("li");
    item.append(parts.join(" "), Object.assign(document.createElement("span"), { className: "muted", textContent: kind }));
    item.addEventListener("click", () => {
      choose(index);
      form.requestSubmit();
    });
    return item;
  }

  input.addEventListener("input", () => {
    const query = plain(input.value.trim());
    const ranked = all.map((one) => [distance(one, query), one]).filter(([rank]) => query && rank >= 0);
    results = ranked.sort(([one], [other]) => one - other).slice(0, MAX_RESULTS).map(([, one]) => one);
    list.replaceChildren(...results.map(listItem));
    choose(0);
  });
  for (const type of ["keydown", "replayed"]) {
    input.addEventListener(type, ({ key }) => choose(chosen + ({ ArrowUp: -1, ArrowDown: 1 }[key] ?? 0)));
  }
}
