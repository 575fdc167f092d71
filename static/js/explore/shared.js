// The heat map of shared cognates. It fits the window, naming as many languages as there is room for, or zooms in.

const NAMED_FROM = 12; // pixels a language
const NUMBERED_FROM = 22;
const MAX_CELL = 44;
const MARGIN = 120;
const NEAREST = 10;
const RAMP = [[255, 252, 235], [205, 234, 190], [104, 193, 185], [37, 130, 178], [32, 66, 140], [12, 24, 72]];
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const byId = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;

function colour(level) {
  const place = Math.min(Math.max(level, 0), 0.999) * (RAMP.length - 1);
  const [from, to] = RAMP.slice(Math.floor(place));
  return `rgb(${from.map((value, channel) => value + (to[channel] - value) * (place % 1)).join(" ")})`;
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

class HeatMap {
  constructor(box, { languages, shared, compared }) {
    Object.assign(this, { box, languages, shared, compared, pair: [0, 1] });
    this.canvas = box.querySelector("canvas");
    this.shares = shared.map((row, one) => row.map((count, other) => (one === other ? NaN : count / compared[one][other])));
    const known = this.shares.flat().filter(Number.isFinite);
    this.lowest = known.reduce((a, b) => Math.min(a, b));
    this.highest = known.reduce((a, b) => Math.max(a, b));
    byId("lowest").textContent = percent(this.lowest);
    byId("highest").textContent = percent(this.highest);
    document.querySelector(".ramp").style.background = `linear-gradient(to right, ${RAMP.map((rgb) => `rgb(${rgb})`)})`;
  }

  draw() {
    const room = Math.min(this.box.clientWidth - 16, Math.max(innerHeight - 60, 500)) - MARGIN;
    const inFirstView = (innerHeight - (this.box.getBoundingClientRect().top + scrollY) - MARGIN - 30) / this.languages.length;
    const fitting = Math.min(MAX_CELL, Math.max(inFirstView, NUMBERED_FROM), room / this.languages.length);
    byId("zoom").hidden = fitting >= NAMED_FROM;
    const zoomed = !byId("zoom").hidden && byId("zoom").control.checked;
    this.cell = zoomed ? NAMED_FROM + 2 : fitting >= NAMED_FROM ? Math.floor(fitting) : fitting;
    this.box.style.setProperty("--cell", `${this.cell}px`);
    this.box.style.setProperty("--margin", `${MARGIN}px`);
    this.paint();
    this.label();
    this.point(...this.pair);
  }

  paint() {
    const { canvas, cell } = this;
    const side = cell * this.languages.length;
    const edge = (place) => Math.round(place * cell * devicePixelRatio);
    canvas.width = canvas.height = edge(this.languages.length);
    canvas.style.width = canvas.style.height = `${side}px`;
    const pen = canvas.getContext("2d");
    Object.assign(pen, { font: `${11 * devicePixelRatio}px system-ui`, textAlign: "center", textBaseline: "middle" });
    this.shares.forEach((row, one) => row.forEach((share, other) => {
      if (!Number.isFinite(share)) return;
      const level = (share - this.lowest) / (this.highest - this.lowest || 1);
      pen.fillStyle = colour(level);
      pen.fillRect(edge(other), edge(one), edge(other + 1) - edge(other), edge(one + 1) - edge(one));
      pen.fillStyle = level > 0.55 ? "#fff" : "#111";
      if (cell >= NUMBERED_FROM) pen.fillText(Math.round(100 * share), edge(other + 0.5), edge(one + 0.5));
    }));
  }

  // Where the names do not all fit, each stretch of a group gets the group's name, or else every few languages theirs.
  label() {
    const { languages, cell } = this;
    const byGroup = cell < NAMED_FROM && new Set(languages.map(({ group }) => group)).size > 2;
    const starts = [];
    languages.forEach(({ group }, place) => {
      const roomy = !starts.length || (place - starts.at(-1)) * cell >= NAMED_FROM;
      if (byGroup ? group !== languages[place - 1]?.group : roomy) starts.push(place);
    });
    for (const names of this.box.querySelectorAll(".names")) {
      names.replaceChildren(...starts.map((start, number) => {
        const size = ((starts[number + 1] ?? languages.length) - start) * cell;
        const name = languages[start][byGroup ? "group" : "name"];
        const label = element("div", size >= NAMED_FROM - 3 ? name : "", byGroup ? "group" : "");
        label.style.setProperty("--size", `${size}px`);
        label.title = name;
        return label;
      }));
    }
  }

  point(...pair) {
    const [one, other] = (this.pair = pair.map((place) => Math.min(Math.max(place, 0), this.languages.length - 1)));
    const { languages, shared, compared, shares } = this;
    this.box.style.setProperty("--row", one);
    this.box.style.setProperty("--column", other);
    const [heading, text] = byId("pair").children;
    heading.textContent = one === other ? languages[one].name : `${languages[one].name} and ${languages[other].name}`;
    if (one === other) text.textContent = `${compared[one][one]} concepts`;
    else if (!compared[one][other]) text.textContent = "No concept to compare";
    else text.textContent = `${percent(shares[one][other])}: ${shared[one][other]} of ${compared[one][other]} concepts`;

    const nearest = [...languages.keys()].filter((place) => shares[one][place] >= 0).sort((a, b) => shares[one][b] - shares[one][a]);
    byId("nearest-title").textContent = `Nearest to ${languages[one].name}`;
    byId("nearest").replaceChildren(...nearest.slice(0, NEAREST).map((place) => {
      const line = element("div", "", "row spread relative");
      line.append(element("span", languages[place].name), element("span", percent(shares[one][place])));
      return line;
    }));
  }

  step([down, across], by) {
    this.point(this.pair[0] + down * by, this.pair[1] + across * by);
    const { box, cell } = this;
    const inView = (scrolled, place, length) => Math.min(Math.max(scrolled, MARGIN + (place + 1) * cell - length), place * cell);
    box.scrollTo(inView(box.scrollLeft, this.pair[1], box.clientWidth), inView(box.scrollTop, this.pair[0], box.clientHeight));
  }

  open() {
    const [left, right] = this.pair.map((place) => this.languages[place].id);
    const address = new URL(this.box.dataset.pairUrl, location);
    address.searchParams.set("left", left);
    address.searchParams.set("right", right);
    if (left !== right) location.assign(address);
  }
}

if (byId("heat-map")) {
  const map = new HeatMap(byId("heat-map"), JSON.parse(byId("shared-data").textContent));
  const pointAt = ({ offsetX, offsetY }) => map.point(Math.floor(offsetY / map.cell), Math.floor(offsetX / map.cell));
  map.draw();
  addEventListener("resize", () => map.draw());
  byId("zoom").addEventListener("change", () => map.draw());
  map.canvas.addEventListener("mousemove", pointAt);
  map.canvas.addEventListener("click", (event) => {
    pointAt(event);
    map.open();
  });
  map.box.addEventListener("keydown", (event) => {
    if (event.key in MOVES) map.step(MOVES[event.key], event.shiftKey ? 10 : 1);
    else if (event.key === "Enter") map.open();
    else return;
    event.preventDefault();
  });
}
