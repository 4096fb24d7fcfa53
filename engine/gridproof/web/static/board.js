// A board on the page: its scene, its cursor, its legend, and the keys that all views share.

import { Camera, clamp } from "./camera.js";
import { cellName, chooser, element, onClick } from "./dom.js";
import { listen } from "./gestures.js";
import { icon, LOOKS, showLegend } from "./looks.js";
import { Painter } from "./painter.js";

const ZOOM = 1.5;
const LEAP = 10;

export class Board {
  camera = new Camera();
  cursor = [0, 0];
  #parts;
  #canvas;
  #painter;
  #actions;
  #scene = null;
  #pointed = null;
  #hovered = null;
  #frame = 0;

  /** Beside those of `listen`, `actions` has `key(event)`, which says if it took the key, and `moved()`. */
  constructor(parts, actions) {
    const canvas = (this.#canvas = parts.root.querySelector(".frame canvas"));
    this.#parts = parts;
    this.#actions = actions;
    this.#painter = new Painter(canvas);
    listen(canvas, this, actions);
    canvas.addEventListener("keydown", (event) => {
      const plain = !(event.ctrlKey || event.metaKey || event.altKey) || event.getModifierState("AltGraph");
      if (this.#scene?.looks.length && plain && (this.#key(event) || actions.key(event)))
        event.preventDefault();
    });
    for (const type of ["focus", "blur"]) canvas.addEventListener(type, () => this.redraw());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
    onClick(parts.zoomIn, () => this.#zoom(ZOOM));
    onClick(parts.zoomOut, () => this.#zoom(1 / ZOOM));
    onClick(parts.zoomFit, () => this.fit());
    new ResizeObserver(
      ([
        {
          contentRect: { width, height },
        },
      ]) => {
        if (!width) return;
        this.camera.resize(width, height);
        this.#draw();
      },
    ).observe(canvas);
  }

  index([row, column]) {
    return row * this.camera.columns + column;
  }

  cell(index) {
    return [Math.floor(index / this.camera.columns), index % this.camera.columns];
  }

  /** A cell and its neighbours. */
  block([row, column]) {
    const near = (at, size) => [at - 1, at, at + 1].filter((each) => each >= 0 && each < size);
    return near(row, this.camera.rows).flatMap((r) => near(column, this.camera.columns).map((c) => [r, c]));
  }

  /** Frames for `show`, from pairs of a list of cells and a look's name. Later ones win. */
  frames(...groups) {
    return new Map(groups.flatMap(([cells, name]) => cells.map((cell) => [this.index(cell), name])));
  }

  setSize(rows, columns) {
    if (rows === this.camera.rows && columns === this.camera.columns && this.#scene) return;
    Object.assign(this.camera, { rows, columns });
    this.cursor = [0, 0];
    this.#scene = this.#pointed = this.#hovered = null;
    this.#canvas.ariaLabel = `Board of ${rows} rows and ${columns} columns. Arrow keys move the cursor.`;
    this.fit();
  }

  /** `look(index)` is a cell's look, and `describe(index)` may say more of it than the look's meaning. */
  show({ look, describe, frames = new Map(), paths = [], edges = [] }) {
    const looks = new Array(this.camera.rows * this.camera.columns);
    for (let index = 0; index < looks.length; index++) looks[index] = look(index);
    this.#scene = { looks, describe, frames, paths, edges };
    this.#pointed = null;
    const used = [...new Set(looks), ...[...new Set(frames.values())].map((name) => LOOKS[name])];
    showLegend(this.#parts.legend, new Set(used.map((each) => each.meaning)));
    this.#tell();
    this.redraw();
  }

  moveTo(cell, follow = true) {
    this.cursor = cell;
    this.#hovered = null;
    if (follow) this.camera.follow(cell);
    this.#actions.moved?.();
    this.#tell();
    this.redraw();
  }

  /** So many cells on in reading order, as in typing. */
  advance(step) {
    const last = this.camera.rows * this.camera.columns - 1;
    this.moveTo(this.cell(clamp(this.index(this.cursor) + step, 0, last)));
  }

  goTo(cell) {
    this.reveal([cell]);
    this.moveTo(cell);
  }

  reveal(cells) {
    if (cells.length) this.camera.show(cells);
    this.redraw();
  }

  fit() {
    this.camera.fit();
    this.redraw();
  }

  focus() {
    this.#canvas.focus({ preventScroll: true });
  }

  point(cell) {
    this.#pointed = cell;
    this.redraw();
  }

  hover(cell) {
    this.#hovered = cell;
    this.#tell();
  }

  redraw() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    if (!this.#scene) return;
    const rings = [document.activeElement === this.#canvas && this.cursor, this.#pointed].filter(Boolean);
    this.#painter.paint(this.camera, this.#scene, rings);
    this.#canvas.dataset.view = [this.camera.x, this.camera.y, this.camera.scale].join();
  }

  #tell() {
    if (!this.#scene?.looks.length) return void (this.#parts.cursor.value = "");
    const cell = this.#hovered ?? this.cursor;
    const index = this.index(cell);
    const { looks, frames, describe } = this.#scene;
    const what = describe?.(index) || looks[index].meaning || `clue ${looks[index].text || 0}`;
    const framed =
      frames.has(index) && frames.get(index) !== "target" ? `; ${LOOKS[frames.get(index)].meaning}` : "";
    const text = `${cellName(cell)}: ${what}${framed}`;
    if (this.#parts.cursor.value !== text) this.#parts.cursor.value = text;
  }

  /** About the cursor if it is in view, and otherwise about the middle. */
  #zoom(factor) {
    const { camera } = this;
    const [x, y] = camera.middleOf(this.cursor);
    const seen = camera.cellAt(x, y) && x < camera.width && y < camera.height;
    camera.zoom(factor, ...(seen ? [x, y] : [camera.width / 2, camera.height / 2]));
    if (seen) camera.follow(this.cursor);
    this.redraw();
  }

  #key(event) {
    const step = event.shiftKey ? LEAP : 1;
    const move = {
      ArrowUp: [-step, 0],
      ArrowDown: [step, 0],
      ArrowLeft: [0, -step],
      ArrowRight: [0, step],
      PageUp: [-LEAP, 0],
      PageDown: [LEAP, 0],
      Home: [0, -Infinity],
      End: [0, Infinity],
    }[event.key];
    const sizes = [this.camera.rows, this.camera.columns];
    if (move) this.moveTo(this.cursor.map((at, axis) => clamp(at + move[axis], 0, sizes[axis] - 1)));
    else if (["+", "="].includes(event.key)) this.#zoom(ZOOM);
    else if (event.key === "-") this.#zoom(1 / ZOOM);
    else if (event.key.toUpperCase() === "Z") this.fit();
    else return false;
    return true;
  }
}

/** Buttons for what a click does. A tool has a `name`, and perhaps a `look`; with `bare`, it shows only that. */
export function showTools(group, tools, chosen) {
  const buttons = tools.map(({ name, look, bare }) => {
    const content = [look && icon(look), !bare && element("span", {}, name)].filter(Boolean);
    return element("button", { role: "radio", title: name, ariaLabel: name }, ...content);
  });
  group.append(...buttons);
  chooser(buttons, "aria-checked", (index) => chosen(tools[index]));
}
