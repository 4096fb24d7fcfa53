// The Review view: a finished game, move by move, as its player saw it.

import { ask, Latest, report } from "./api.js";
import { Board } from "./board.js";
import { alarm, element, enable, onClick, partsOf, prose } from "./dom.js";
import { LOOKS } from "./looks.js";
import { offer } from "./opener.js";
import { kept } from "./storage.js";

const MARK_PIXELS = 22; // of the timeline, for each mark
const MARKS = ["", "?", "!", "\u00d7"]; // from the slightest to the gravest

const isMistake = ({ grade, wrong_flags: flags }) =>
  grade === "needless" || grade === "mine" || flags.length > 0;
const gravity = (move) => (move.hit ? 3 : isMistake(move) ? 2 : move.grade === "guess" ? 1 : 0);

export class Review extends EventTarget {
  fragment = "review";
  kind = "replay";
  #game = null;
  #at = 0;
  #asking = new Latest();

  /** `analyse(rows, mines)` takes a position to the other view. */
  constructor(root, analyse) {
    super();
    const parts = (this.parts = partsOf(root));
    const nothing = () => false;
    this.board = new Board(parts, { key: nothing, click: nothing, other: nothing, paints: nothing });
    onClick(parts.open, () => offer(this));
    onClick(parts.earlier, () => this.travel(-1));
    onClick(parts.later, () => this.travel(1));
    onClick(parts.nextMistake, () => this.#nextMistake());
    onClick(parts.toAnalyse, () => analyse(this.#game.moves[this.#at].rows, this.#game.mines));
    parts.time.addEventListener("input", () => this.#goTo(parts.time.valueAsNumber - 1));
    new ResizeObserver(() => this.#game && this.#showMarks()).observe(parts.marks);
    addEventListener("back", () => this.#goTo(this.#at));
    for (const button of [parts.earlier, parts.later, parts.nextMistake, parts.toAnalyse])
      enable(button, false);
    this.#place("No game is open.", "Finish one in Play, or open a replay.");
  }

  start() {
    const stored = !this.#game && kept.get("review");
    if (!stored) return;
    const at = kept.get("review place")?.at;
    this.take(null, stored.game);
    this.#goTo(at ?? this.#at);
  }

  /** It opens at the move that lost, or else at the first mistake. */
  take(_, game) {
    const [{ parts }, { moves }] = [this, (this.#game = game)];
    kept.set("review", { game });
    this.board.setSize(game.height, game.width);
    parts.time.max = moves.length;
    parts.summary.replaceChildren(...game.summary.map((line) => element("p", {}, line)));
    this.#showMarks();
    enable(parts.nextMistake, moves.some(isMistake));
    enable(parts.toAnalyse, true);
    this.#goTo(moves.at(-1).hit ? moves.length - 1 : moves.findIndex(isMistake));
  }

  travel(step) {
    this.#goTo(this.#at + step);
  }

  pageKey({ key }) {
    if (key === "[" || key === "]") this.travel(key === "[" ? -1 : 1);
    else if (key.toUpperCase() === "N") this.#nextMistake();
    else return false;
    return true;
  }

  /** Moves that lie too close for a mark each share that of the gravest. Clicks on it go through them all. */
  #showMarks() {
    const [{ marks }, { moves }] = [this.parts, this.#game];
    const gaps = Math.max(1, Math.min(moves.length - 1, Math.floor(marks.clientWidth / MARK_PIXELS)));
    const slots = Array.from({ length: gaps + 1 }, () => []);
    moves.forEach(
      (move, at) => gravity(move) && slots[Math.round((gaps * at) / (moves.length - 1 || 1))].push(at),
    );
    const mark = (places, slot) => {
      const [first] = places.sort((a, b) => gravity(moves[b]) - gravity(moves[a]));
      const more = places.length > 1 ? `, and ${places.length - 1} more near it` : "";
      const [label, weight] = [`Move ${first + 1}: ${moves[first].grade}${more}`, gravity(moves[first])];
      const className = weight > 1 ? "mistake" : "";
      const button = element(
        "button",
        { className, title: label, ariaLabel: label, tabIndex: -1 },
        MARKS[weight],
      );
      button.style.left = `${(100 * slot) / gaps}%`;
      onClick(button, () => this.#goTo(places[(places.indexOf(this.#at) + 1) % places.length]));
      return button;
    };
    marks.replaceChildren(...slots.flatMap((places, slot) => (places.length ? [mark(places, slot)] : [])));
  }

  #nextMistake() {
    const places = this.#game?.moves.flatMap((move, at) => (isMistake(move) ? [at] : [])) ?? [];
    if (places.length) this.#goTo(places.find((at) => at > this.#at) ?? places[0]);
  }

  #place(...lines) {
    this.parts.place.replaceChildren(...lines.map((line) => element("p", {}, line)));
  }

  /** The reasons for a move are asked for when it is shown, so that every move of a long game has them. */
  #goTo(wanted) {
    if (!this.#game) return;
    const [{ parts, board }, { moves, name, mines }] = [this, this.#game];
    const at = (this.#at = Math.max(0, Math.min(wanted, moves.length - 1)));
    const { rows, cell, graded, grade } = moves[at];
    this.#show(moves[at], moves[at].step); // a review that an earlier release kept has its steps
    board.moveTo(cell);
    parts.time.value = at + 1;
    kept.set("review place", { at });
    enable(parts.earlier, at > 0);
    enable(parts.later, at < moves.length - 1);
    this.#place(`Move ${at + 1} of ${moves.length}`, `From ${name}`);
    alarm(parts.alert, null);
    if (!graded || !["safe", "needless", "mine"].includes(grade)) return this.#asking.drop();
    this.#asking.ask(
      (signal) => ask("grade", { rows, mines, cell: graded }, signal),
      ({ step }) => this.#show(moves[at], step),
      (error) => report(parts.alert, error),
    );
  }

  #show({ rows, cell, hit, text, advised, wrong_flags: flags }, step) {
    const [{ parts, board }, cells] = [this, rows.join("")];
    const marked = board.frames(
      [step?.known ?? [], "M"],
      [step?.safe ?? [], "safe"],
      [step?.mined ?? [], "mined"],
      [flags, "wrong"],
      [hit ? [hit] : [], "hit"],
    );
    const frames = board.frames(
      [step?.clues ?? [], "cited"],
      [advised ? [advised.cell] : [], "best"],
      [[cell], "target"],
    );
    board.show({ look: (index) => LOOKS[marked.get(index) ?? cells[index]], frames });
    parts.move.hidden = false;
    const lines = [text, ...(step ? [step.text] : [])];
    parts.move.replaceChildren(
      ...lines.map((line) => element("p", { className: "prose" }, ...prose(line, board))),
    );
  }
}
