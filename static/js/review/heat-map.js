import * as cursor from "./cursor.js";
import { closeDialog, showDialog } from "./dialogs.js";
import { showEvidence } from "./evidence.js";
import { boardUrl, parse } from "./page.js";
import { fetchFragment } from "./server.js";

const MAX_CELL = 26;
const LABELLED_FROM = 9; // pixels a row

export async function openHeatMap() {
  const dialog = showDialog(parse(await fetchFragment(boardUrl("heat-map/"))));
  const canvas = dialog.querySelector("canvas");
  if (!canvas) return;
  const data = JSON.parse(dialog.querySelector("script").textContent);
  const rows = data.rows.map(([key, letter, name]) => ({ key, letter, name }));
  const shades = Uint8Array.from(atob(data.shades), (character) => character.charCodeAt(0));
  const share = (one, other) => shades[one * rows.length + other] / 255;
  const cell = Math.min(MAX_CELL, (innerHeight - 190) / rows.length);
  const margin = cell >= LABELLED_FROM ? 190 : 30;
  paint(canvas, rows, share, cell, margin);

  function pairAt({ offsetX, offsetY }) {
    const [one, other] = [Math.floor(offsetY / cell), Math.floor((offsetX - margin) / cell)];
    return rows[one] && rows[other] && one !== other ? [one, other] : null;
  }
  canvas.addEventListener("mousemove", (event) => {
    const pair = pairAt(event);
    if (pair) dialog.querySelector("p").textContent = `${rows[pair[0]].name} and ${rows[pair[1]].name}: ${Math.round(100 * share(...pair))}%`;
  });
  canvas.addEventListener("click", (event) => {
    const pair = pairAt(event);
    if (!pair) return;
    closeDialog();
    cursor.place(cursor.rowOf(rows[pair[0]].key));
    showEvidence(rows[pair[1]].key);
  });
}

function paint(canvas, rows, share, cell, margin) {
  const side = cell * rows.length;
  Object.assign(canvas, { width: (margin + side) * devicePixelRatio, height: side * devicePixelRatio });
  canvas.style.width = `${margin + side}px`;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.fillStyle = getComputedStyle(canvas).color;
  rows.forEach((_, one) => rows.forEach((_, other) => {
    pen.globalAlpha = one === other ? 1 : share(one, other);
    if (pen.globalAlpha > 0.01) pen.fillRect(margin + other * cell, one * cell, cell, cell);
  }));
  pen.globalAlpha = 1;
  pen.fillStyle = pen.strokeStyle = getComputedStyle(canvas.parentElement).color;
  pen.font = `${Math.max(LABELLED_FROM, Math.min(13, cell))}px "Charis SIL"`;
  pen.textBaseline = "middle";
  rows.forEach(({ letter, name }, place) => {
    const size = rows.filter((row) => row.letter === letter).length;
    const middle = (place + 0.5) * cell;
    if (letter !== rows[place - 1]?.letter) {
      pen.strokeRect(margin + place * cell, place * cell, size * cell, size * cell);
      if (size * cell >= LABELLED_FROM) pen.fillText(letter, 0, Math.max(middle, 5));
    }
    if (cell >= LABELLED_FROM) pen.fillText(name, 22, middle, margin - 28);
  });
}
