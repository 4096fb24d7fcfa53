// What Analyse and Regions share: a board that is edited, undone, asked about after each edit, and passed on.

import { ask, Latest, send, settings } from "./api.js";
import { Board, showTools } from "./board.js";
import { alarm, element, enable, kept, menu, onClick, partsOf, prose } from "./dom.js";
import { History } from "./history.js";
import { Source } from "./source.js";

const STALE_MS = 80; // the last answer stays on the board this long after an edit, so that it does not flicker
const ADDRESS_MS = 250; // browsers limit how often the address may change
const SUFFIXES = { text: "txt" }; // where it is not the name of the format

/** A state is `{ width, height, cells, mines }`, with all its cells in one string. Its edits share an `origin`. */
export const stateOf = (rows, mines = null) => ({ width: rows[0].length, height: rows.length, cells: rows.join(""), mines });

export const rowsOf = ({ width, height, cells }) =>
  Array.from({ length: height }, (_, row) => cells.slice(row * width, (row + 1) * width));

/** A view extends this, with `key`, `click`, `other`, `scene` and `answered`. */
export class Editor extends EventTarget {
  /** To the board as it is now; null while there is none. */
  answer = null;
  /** The part of the address after the `#`. */
  fragment = "";
  #asking = new Latest();
  #linking = new Latest();
  #timers = {};
  #stroked = false;
  /** Whether the board still shows an answer, be it to the last edit but one. */
  #showing = false;

  constructor(root, { kind, route, blank, example, tools, fresh, downloads, coarse = false }) {
    super();
    const parts = (this.parts = partsOf(root));
    Object.assign(this, { kind, route, blank, example, tool: tools[0], history: new History(null) });
    this.board = new Board(parts, {
      coarse,
      key: (event) => this.key(event),
      click: (cell) => this.click(cell),
      other: (cell) => this.other(cell),
      moved: () => this.moved?.(),
      paints: () => Boolean(this.tool.mark),
      stroke: (cells, first) => {
        this.#stroked &&= !first;
        this.#stroked = this.set(cells, this.tool.mark, this.#stroked) || this.#stroked;
      },
    });
    this.source = new Source(this);
    showTools(parts.tools, tools, (tool) => { this.tool = tool; this.board.redraw(); });
    const each = (entries, action) => Object.fromEntries(Object.entries(entries).map(([label, value]) => [label, () => action(value)]));
    menu(parts.new, each(fresh, (make) => this.replace(make(this.state))));
    menu(parts.download, each(downloads, (format) => this.#download(format).catch((error) => this.warn(error))));
    onClick(parts.share, () => this.#share().catch((error) => this.warn(error)));
    onClick(parts.undo, () => this.travel(-1));
    onClick(parts.redo, () => this.travel(1));
    for (const input of [parts.width, parts.height]) input.addEventListener("change", () => this.#resize(input));
  }

  get state() {
    return this.history.now;
  }

  /** The body of a request about the board. */
  get question() {
    return { rows: rowsOf(this.state) };
  }

  /** Show the board of this link; or else, the first time, the example. */
  async start(fragment) {
    if (fragment && fragment !== this.fragment) await this.source.openLink(fragment);
    if (this.state) return;
    this.history.push(this.example);
    this.refresh(this.parts.alert.textContent);
  }

  /** Whether any cell changed. */
  set(cells, mark, merge = false) {
    const marks = [...this.state.cells];
    for (const cell of cells) marks[this.board.index(cell)] = mark;
    return this.change({ cells: marks.join("") }, merge);
  }

  change(changes, merge = false) {
    if (this.state && Object.entries(changes).every(([name, value]) => this.state[name] === value)) return false;
    this.history.push({ ...this.state, ...changes }, merge);
    this.#edited();
    return true;
  }

  /** Another board altogether. Undo brings this one back. */
  replace(state) {
    this.source.forget();
    this.change({ ...state, origin: Symbol() });
    this.board.fit();
    this.board.moveTo([0, 0]);
  }

  load(rows, mines) {
    this.replace(stateOf(rows, mines));
  }

  type(mark) {
    this.set([this.board.cursor], mark);
    this.board.advance(1);
  }

  travel(step) {
    const { origin } = this.state;
    if (!this.history.go(step)) return;
    if (this.state.origin !== origin) this.source.forget();
    this.#edited();
  }

  /** Ask about the board afresh. */
  refresh(warning = "") {
    const { parts, state, board } = this;
    const resized = state.height !== board.camera.rows || state.width !== board.camera.columns;
    this.answer = null;
    alarm(parts.alert, warning);
    parts.root.ariaBusy = "true";
    [parts.width.value, parts.height.value] = [state.width, state.height];
    enable(parts.undo, this.history.canUndo);
    enable(parts.redo, this.history.canRedo);
    board.setSize(state.height, state.width);
    const wait = () => { this.sumUp(["Working…"]); this.draw(); };
    if (resized || !this.#showing) this.draw();
    this.#timers.stale ??= setTimeout(wait, STALE_MS);
    const settle = (answer, error) => {
      this.#timers.stale = clearTimeout(this.#timers.stale);
      this.answer = answer;
      this.sumUp(answer?.summary ?? ["There is no answer."]);
      if (error) this.warn(error);
      else this.answered();
      this.draw();
      parts.root.ariaBusy = "false";
    };
    const { question } = this;
    this.#asking.ask((signal) => ask(this.route, question, signal), settle, (error) => settle(null, error));
  }

  draw() {
    this.#showing = Boolean(this.answer);
    this.board.show(this.scene());
  }

  sumUp(lines) {
    this.parts.summary.replaceChildren(...lines.map((line) => element("p", { className: "prose" }, ...prose(line, this.board))));
  }

  warn(error) {
    alarm(this.parts.alert, error.message);
  }

  #edited() {
    this.refresh();
    this.#linking.drop();
    clearTimeout(this.#timers.address);
    const keep = (fragment) => {
      kept.set(this.kind, (this.fragment = fragment));
      this.dispatchEvent(new Event("address"));
    };
    const link = () => this.#linking.ask((signal) => this.#link(signal), keep, (error) => this.warn(error));
    this.#timers.address = setTimeout(link, ADDRESS_MS);
  }

  #resize(input) {
    const [width, height] = [this.parts.width.valueAsNumber, this.parts.height.valueAsNumber];
    if (!input.reportValidity() || !(width * height)) return;
    if (width * height > settings.most_cells) {
      return alarm(this.parts.alert, `the page takes at most ${settings.most_cells.toLocaleString("en")} cells`);
    }
    const rows = rowsOf(this.state);
    const cut = Array.from({ length: height }, (_, row) => (rows[row] ?? "").slice(0, width).padEnd(width, this.blank));
    this.change(stateOf(cut, this.state.mines));
  }

  #write(format, signal) {
    return send("write", { ...this.question, kind: this.kind, format }, signal);
  }

  async #link(signal) {
    return (await (await this.#write("link", signal)).text()).trim().split("#")[1];
  }

  async #share() {
    const { share } = this.parts;
    const link = new URL(`#${await this.#link()}`, location).href;
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      throw new Error("this browser does not let the page copy; the address holds the same link");
    }
    const label = (long, short) => { [share.firstChild.textContent, share.dataset.short] = [long, short]; };
    label("Copied", "✓");
    setTimeout(() => label("Copy link", "Link"), 1500);
  }

  async #download(format) {
    const download = `${this.kind}-${this.state.width}x${this.state.height}.${SUFFIXES[format] ?? format}`;
    const href = URL.createObjectURL(await (await this.#write(format)).blob());
    element("a", { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
