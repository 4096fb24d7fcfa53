// The card that says why: steps to leaf through, or two layouts to compare.

import { clamp } from "./camera.js";
import { element, enable, onClick, prose } from "./dom.js";
import { faded, LOOKS, patch } from "./looks.js";

const GLIMPSE = { most: 7, least: 3, pixels: 24 }; // cells across a small layout, and the side of one
const ABOVE_GLIMPSE = 84; // pixels of the panel that its title and its button take

export class Story {
  #parts;
  #board;
  #changed;
  #tale = null;
  #page = 0;

  /** `changed` is called when `scene` has changed. */
  constructor(parts, board, changed) {
    this.#parts = parts;
    this.#board = board;
    this.#changed = changed;
    onClick(parts.storyBack, () => this.#turn(this.#page - 1));
    onClick(parts.storyOn, () => this.#turn(this.#page + 1));
    onClick(parts.storyEnd, () => this.#turn(this.#tale.pages - 1));
    onClick(parts.storyClose, () => {
      this.close();
      board.focus();
    });
  }

  get open() {
    return Boolean(this.#tale);
  }

  /** What the board shows of it, over the view's own scene. */
  get scene() {
    return this.#tale?.scene(this.#page) ?? {};
  }

  /** Only words. `scene` may frame some cells. */
  say(title, text, scene = {}) {
    this.#begin({ title, pages: 0, text: () => text, scene: () => scene });
  }

  /** `before(index)` is a cell's look before the first step. With `done`, the moves are on the board already. */
  tell(title, steps, targets, before, done = false) {
    const board = this.#board;
    const scene = (page) => {
      const settled = new Map();
      steps.slice(0, done ? 0 : page + 1).forEach((step, index) => {
        for (const cell of step.safe) settled.set(board.index(cell), LOOKS[index === page ? "safe" : "S"]);
        for (const cell of step.mined) settled.set(board.index(cell), LOOKS[index === page ? "mined" : "M"]);
      });
      const { clues, safe, mined, uses_count: everywhere } = steps[page];
      const lit = new Set(
        [...clues.flatMap((cell) => board.block(cell)), ...safe, ...mined, ...targets].map((cell) =>
          board.index(cell),
        ),
      );
      const look = (index) => {
        const plain = settled.get(index) ?? before(index);
        return done || everywhere || lit.has(index) ? plain : faded(plain);
      };
      return { look, describe: null, frames: board.frames([targets, "target"], [clues, "cited"]) };
    };
    const sights = (page) => {
      const { safe, mined, clues } = steps[page];
      const cells = [...safe, ...mined];
      const near = page === steps.length - 1 ? targets : cells.slice(0, 1);
      return [...near, ...clues, ...(cells.length <= 8 ? cells : [])];
    };
    this.#begin(
      { title, pages: steps.length, text: (page) => steps[page].text, scene, sights },
      done ? steps.length - 1 : 0,
    );
  }

  /** Page 0 leaves the board as it is. Pages 1 and 2 show a whole layout. */
  compare(title, text, cell, witnesses, cells) {
    const board = this.#board;
    const layouts = [witnesses.safe, witnesses.mined].map(
      (mines) => new Set(mines.map((each) => board.index(each))),
    );
    const frames = new Map();
    layouts.forEach((mines, side) =>
      mines.forEach((index) => layouts[1 - side].has(index) || frames.set(index, "differs")),
    );
    frames.set(board.index(cell), "target");
    const looks = layouts.map(
      (mines) => (index) => LOOKS[mines.has(index) ? "laid" : cells[index] <= "8" ? cells[index] : "empty"],
    );
    const pair = ["safe", "a mine"].map((words, side) =>
      element(
        "button",
        {
          title: "Show this layout on the board",
          onclick: () => this.#turn(this.#page === side + 1 ? 0 : side + 1),
        },
        `If it is ${words}`,
        this.#glimpse(cell, looks[side], frames),
      ),
    );
    const scene = (page) =>
      page ? { look: looks[page - 1], describe: null, frames } : { frames: board.frames([[cell], "target"]) };
    this.#begin({ title, pages: 3, pair, text: () => text, scene });
  }

  close() {
    if (this.forget()) this.#changed();
  }

  /** Close it unannounced, as the board is about to be drawn anyway. It says whether it was open. */
  forget() {
    const { open } = this;
    this.#tale = null;
    this.#parts.story.hidden = true;
    return open;
  }

  key(event) {
    if (!this.#tale) return false;
    if (event.key === "Escape") this.close();
    else if (event.key === "[") this.#turn(this.#page - 1);
    else if (event.key === "]") this.#turn(this.#page + 1);
    else return false;
    return true;
  }

  #glimpse(cell, look, frames) {
    const board = this.#board;
    const { panel, warnings } = this.#parts;
    const room = panel.clientHeight - warnings.offsetHeight - ABOVE_GLIMPSE;
    const down = clamp(Math.floor(room / GLIMPSE.pixels), GLIMPSE.least, GLIMPSE.most);
    const [rows, columns] = [board.camera.rows, board.camera.columns].map((size, axis) => {
      const length = Math.min(size, axis ? GLIMPSE.most : down);
      const start = clamp(cell[axis] - (length >> 1), 0, size - length);
      return Array.from({ length }, (_, offset) => start + offset);
    });
    const layers = (index) => [look(index), LOOKS[frames.get(index)]].filter(Boolean);
    return patch(
      rows.map((row) => columns.map((column) => layers(board.index([row, column])))),
      clamp(room / down, GLIMPSE.pixels / 2, GLIMPSE.pixels),
    );
  }

  #begin(tale, page = 0) {
    const parts = this.#parts;
    this.#tale = tale;
    parts.story.hidden = false;
    parts.storyTitle.replaceChildren(...prose(tale.title, this.#board));
    parts.storyTurn.hidden = tale.pages < 2 || Boolean(tale.pair);
    parts.storyPair.hidden = !tale.pair;
    parts.storyPair.replaceChildren(...(tale.pair ?? []));
    this.#turn(page);
    parts.panel.scrollTop = 0;
  }

  #turn(wanted) {
    const [parts, tale] = [this.#parts, this.#tale];
    const page = (this.#page = clamp(wanted, 0, tale.pages - 1));
    enable(parts.storyBack, page > 0);
    for (const button of [parts.storyOn, parts.storyEnd]) enable(button, page < tale.pages - 1);
    parts.storyPlace.textContent = `Step ${page + 1} of ${tale.pages}`;
    tale.pair?.forEach((button, side) => button.setAttribute("aria-pressed", page === side + 1));
    parts.storyText.replaceChildren(...prose(tale.text(page), this.#board));
    parts.storyText.hidden = !tale.text(page);
    this.#changed();
    this.#board.reveal(tale.sights?.(page) ?? []);
  }
}
