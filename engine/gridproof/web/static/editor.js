// What Analyse and Regions share: a board that is edited and undone, and asked about after each edit.

import { ask, Latest, report, settings, Unreachable } from "./api.js";
import { Board, showTools } from "./board.js";
import { alarm, element, enable, menu, onClick, partsOf, prose } from "./dom.js";
import { History } from "./history.js";
import { Leaves } from "./leaves.js";
import { openLink, offer } from "./opener.js";
import { Sharing } from "./sharing.js";

const STALE_MS = 80; // the last answer stays on the board this long after an edit, so that it does not flicker
const WAITING = ["Working…"];

/**
 * A state is `{ width, height, cells, mines }`, with all its cells in one string. A board's edits keep its other
 * fields: `source` is for `Leaves`, `doubtful` and `edges` are for `Original`, and `uncut` has the rows from
 * before the board was made smaller. Flags count as mines only with `trust`, which is "chosen" if the user
 * asked for that, and "linked" if the board's link did.
 */
export const stateOf = (rows, mines = null) => ({
  width: rows[0]?.length ?? 0,
  height: rows.length,
  cells: rows.join(""),
  mines,
});

/** Of a board that the server has read. The doubts of a picture come with what was seen. */
const stateRead = ({ rows, seen, mines, total, doubtful, open_edges: edges }) => ({
  ...stateOf(seen ?? rows, total ?? mines),
  doubtful,
  edges,
});

export const rowsOf = ({ width, height, cells }) =>
  Array.from({ length: height }, (_, row) => cells.slice(row * width, (row + 1) * width));

/** A view extends this, with `key`, `click`, `other`, `scene`, and `answered` for when `answer` has changed. */
export class Editor extends EventTarget {
  /** To the board as it is now; null while there is none. */
  answer = null;
  #asking = new Latest();
  /** It runs while the board still shows the answer from before an edit. */
  #staleTimer = 0;
  #stroked = false;
  /** The address that could not be opened because the server was away. */
  #unopened = null;

  constructor(root, { kind, route, blank, example, tools, fresh, downloads }) {
    super();
    const parts = (this.parts = partsOf(root));
    Object.assign(this, { kind, route, blank, example, tool: tools[0], history: new History(null) });
    this.board = new Board(parts, {
      key: (event) => this.key(event),
      click: (cell) => this.click(cell),
      other: (cell) => this.other(cell),
      moved: () => this.moved?.(),
      paints: () => Boolean(this.tool.mark),
      stroke: (cells, first) => {
        this.#stroked &&= !first;
        this.#stroked = this.set(cells, this.tool.mark, this.#stroked) || this.#stroked;
      },
      unstroke: () => {
        if (!this.#stroked) return;
        this.history.pop();
        this.#edited();
      },
    });
    this.leaves = new Leaves(this);
    onClick(parts.open, () => offer(this));
    this.sharing = new Sharing(this, downloads);
    showTools(parts.tools, tools, (tool) => {
      this.tool = tool;
      this.toolChosen?.();
    });
    menu(parts.new, fresh, (make) => {
      this.replace(make(this.state));
      this.board.focus();
    });
    addEventListener("back", () => {
      if (this.#unopened) this.start(this.#unopened);
      else if (this.state) this.#edited();
    });
    onClick(parts.undo, () => this.travel(-1));
    onClick(parts.redo, () => this.travel(1));
    for (const input of [parts.width, parts.height]) {
      input.addEventListener("change", () => this.#resize());
      input.addEventListener("blur", () => {
        this.restore(input, this.state[input.dataset.part]);
      });
    }
  }

  get state() {
    return this.history.now;
  }

  get fragment() {
    return this.sharing.fragment;
  }

  /** The body of a request about the board. */
  get question() {
    return { rows: rowsOf(this.state) };
  }

  /**
   * Show the board of an address: "" is that of the example, and null asks for none. What this tab had before a
   * reload comes back first, since it may be newer than its address, and so that Undo leads to it.
   */
  async start(fragment) {
    const stored = !this.state && this.sharing.restore(fragment);
    if (stored) {
      this.history.push(stored);
      this.#edited();
    }
    const other = fragment !== null && fragment !== this.fragment;
    const known = fragment ? this.sharing.states.get(fragment) : this.example;
    if (other && known) {
      this.sharing.fragment = fragment;
      this.replace(known, known.trust ?? false);
    }
    const refusal = other && !known && (await openLink(this, fragment));
    if (!this.state) {
      this.history.push(this.example);
      this.refresh();
    }
    if (refusal) this.warn(refusal);
    else if (other) this.sharing.fragment = fragment;
    if (other) this.#unopened = refusal instanceof Unreachable ? fragment : null;
  }

  /** Put the board's own value back into a field. A refusal of what was typed there goes with it. */
  restore(input, value) {
    if (input.value !== String(value)) alarm(this.parts.alert, null);
    input.value = value;
  }

  /** Whether any cell changed. */
  set(cells, mark, merge = false) {
    const marks = [...this.state.cells];
    for (const cell of cells) marks[this.board.index(cell)] = mark;
    return this.change({ cells: marks.join("") }, merge);
  }

  change(changes, merge = false) {
    if (this.state && Object.entries(changes).every(([name, value]) => this.state[name] === value))
      return false;
    this.history.push({ ...this.state, ...changes }, merge);
    this.#edited();
    return true;
  }

  /** Another board altogether. Undo brings this one back. Only the user's own trust in flags carries over. */
  replace(state, trust = this.state?.trust === "chosen" && "chosen") {
    this.history.push({ ...state, trust });
    this.#edited();
    this.board.fit();
    this.board.moveTo([0, 0]);
  }

  /** A board that the server has read, or one from another view. */
  load(entry, more, trust) {
    this.replace({ ...stateRead(entry), ...more }, trust);
  }

  /** Show the first board of an input, which the server has read as `entry`. */
  take(input, entry) {
    this.leaves.begin(input, entry);
  }

  type(mark) {
    this.set([this.board.cursor], mark);
    this.board.advance(1);
  }

  travel(step) {
    if (this.history.go(step)) this.#edited();
  }

  /** Ask about the board afresh. With `lingers`, the last answer may stay on it for a moment. */
  refresh(lingers = true) {
    const { parts, state, board, question } = this;
    const sameSize = state.height === board.camera.rows && state.width === board.camera.columns;
    const onBoard = this.answer || this.#staleTimer;
    this.answer = null;
    alarm(parts.alert, state.source?.fault);
    this.leaves.show();
    parts.root.ariaBusy = "true";
    [parts.width.value, parts.height.value] = [state.width, state.height];
    enable(parts.undo, this.history.canUndo);
    enable(parts.redo, this.history.canRedo);
    board.setSize(state.height, state.width);
    if (lingers && sameSize && onBoard)
      this.#staleTimer ||= setTimeout(() => this.#present(WAITING), STALE_MS);
    else this.#present(WAITING);
    const settle = (answer, summary) => {
      this.answer = answer;
      this.#present(summary);
      parts.root.ariaBusy = "false";
    };
    this.#asking.ask(
      (signal) => ask(this.route, question, signal),
      (answer) => settle(answer, answer.summary),
      (error) => {
        report(parts.alert, error, () => this.#edited());
        settle(null, ["There is no answer."]);
      },
    );
  }

  draw() {
    this.board.show(this.scene());
  }

  #present(summary) {
    clearTimeout(this.#staleTimer);
    this.#staleTimer = 0;
    this.#sumUp(summary);
    this.answered();
    this.draw();
  }

  #sumUp(lines) {
    this.parts.summary.replaceChildren(
      ...lines.map((line) => element("p", { className: "prose" }, ...prose(line, this.board))),
    );
  }

  warn(error) {
    report(this.parts.alert, error);
  }

  #edited() {
    this.#unopened = null;
    this.sharing.update();
    this.refresh();
  }

  #resize() {
    const [width, height] = [this.parts.width.valueAsNumber, this.parts.height.valueAsNumber];
    if (!this.parts.width.checkValidity() || !this.parts.height.checkValidity()) {
      return alarm(this.parts.alert, `rows and columns are whole numbers from ${this.parts.width.min}`);
    }
    if (width * height > settings.most_cells) {
      return alarm(
        this.parts.alert,
        `the page takes at most ${settings.most_cells.toLocaleString("en")} cells`,
      );
    }
    alarm(this.parts.alert, null);
    if (width === this.state.width && height === this.state.height) return;
    const [rows, before] = [rowsOf(this.state), this.state.uncut ?? []];
    const uncut = Array.from({ length: Math.max(rows.length, before.length) }, (_, row) => {
      const now = rows[row] ?? "";
      return now + (before[row] ?? "").slice(now.length);
    });
    const cut = Array.from({ length: height }, (_, row) =>
      (uncut[row] ?? "").slice(0, width).padEnd(width, this.blank),
    );
    this.change({ width, height, cells: cut.join(""), uncut });
  }
}
