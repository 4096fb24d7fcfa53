// The Analyse view.

import { ask, Latest, settings } from "./api.js";
import { alarm, cellName, counted, element, enable, onClick, prose, sentence } from "./dom.js";
import { Editor, stateOf } from "./editor.js";
import { faded, LOOKS, shade } from "./looks.js";
import { Original } from "./original.js";
import { Story } from "./story.js";

const EXAMPLE = stateOf(["12HHH", "3HHHH", "HHHHH", "HHHHH", "HHHHH"], 5);
const ADVICE_MS = 400; // of rest before advice is asked for, as it can take long
const TOTAL_MS = 300; // of rest before a total that is being typed counts
const REMARK_MS = 4000;
const ALSO = { " ": "H", "?": "H", ".": "H", "#": "H", _: "H", X: "H", "*": "F", "!": "F" }; // as in grids

const hidden = (width, height, mines) => ({ width, height, cells: "H".repeat(width * height), mines });

function presetEntry([name, size]) {
  const [width, height, mines] = size.split("x").map(Number);
  return [`${name[0].toUpperCase()}${name.slice(1)}, ${width}x${height}`, () => hidden(width, height, mines)];
}

export class Analyse extends Editor {
  #explaining = new Latest();
  #advising = new Latest();
  #adviceTimer = 0;
  #totalTimer = 0;
  /** The state as it came from outside, before any edit. */
  #loaded = null;
  /** The cells that the advice names. */
  #best = [];

  constructor(root) {
    super(root, {
      kind: "position",
      route: "analyze",
      blank: "H",
      example: EXAMPLE,
      tools: [
        { name: "Why?" },
        ...[..."012345678"].map((mark) => ({
          name: `Clue ${mark}`,
          mark,
          look: { ...LOOKS[mark], text: mark },
          bare: true,
        })),
        ...Object.entries({ F: "Flag", H: "Hidden", M: "Known mine", S: "Known safe" }).map(
          ([mark, name]) => ({ name, mark, look: LOOKS[mark], bare: true }),
        ),
      ],
      fresh: {
        "Empty, same size": ({ width, height, mines }) => hidden(width, height, mines),
        ...Object.fromEntries(Object.entries(settings.presets).map(presetEntry)),
        "The 5x5 example": () => EXAMPLE,
      },
      downloads: {
        "Position as text": "text",
        "As .mine": "mine",
        "As JSON": "json",
        "Picture as SVG": "svg",
        "As PNG": "png",
        "Certificate of the verdicts": "certificate",
      },
    });
    const { parts } = this;
    this.original = new Original(this);
    this.story = new Story(parts, this.board, () => {
      if (!this.story.open) this.#explaining.drop();
      parts.tip.hidden = this.story.open;
      this.original.paint();
      this.draw();
    });
    parts.mines.addEventListener("input", () => {
      clearTimeout(this.#totalTimer);
      this.#totalTimer = setTimeout(() => this.#takeTotal(), TOTAL_MS);
    });
    parts.mines.addEventListener("change", () => this.#takeTotal());
    parts.mines.addEventListener("blur", () => this.restore(parts.mines, this.state.mines ?? ""));
    parts.check.addEventListener("change", () => this.change({ trust: !parts.check.checked && "chosen" }));
    onClick(parts.nextSafe, () => this.#next("safe"));
    onClick(parts.nextMine, () => this.#next("mined"));
    this.toolChosen();
  }

  toolChosen() {
    const { name, mark } = this.tool;
    this.parts.tip.textContent = mark
      ? `A click now makes a cell “${name}”. Choose Why? to ask about cells instead.`
      : "Click a cell to see why. To enter a position, click the board and type, or paste or drop a file or a screenshot.";
  }

  get question() {
    const [{ mines, trust }, { doubtful, edges }] = [this.state, this.original];
    return { ...super.question, mines, flags: trust ? "trust" : "check", doubtful, open_edges: edges };
  }

  refresh() {
    const { parts } = this;
    this.#explaining.drop();
    this.#advising.drop();
    clearTimeout(this.#adviceTimer);
    parts.advice.hidden = true;
    this.#best = [];
    parts.mines.value = this.state.mines ?? "";
    parts.doubt.classList.toggle("unused", !this.state.cells.includes("F"));
    parts.check.checked = !this.state.trust;
    parts.tip.hidden = false;
    super.refresh(!this.story.forget());
    this.original.show();
  }

  load(...board) {
    super.load(...board);
    this.#loaded = this.state;
  }

  moved() {
    this.original.paint();
  }

  /** A cell that is typed is no longer unsure, even if it stays as it was. */
  set(cells, mark, merge) {
    const changed = super.set(cells, mark, merge);
    return this.confirm(cells, merge || changed) || changed;
  }

  /** Whether any of these cells was unsure. */
  confirm(cells, merge) {
    const sure = new Set(cells.map(cellName));
    const doubtful = this.state.doubtful?.filter((cell) => !sure.has(cellName(cell)));
    return doubtful?.length !== this.state.doubtful?.length && this.change({ doubtful }, merge);
  }

  answered() {
    const { answer, parts } = this;
    enable(parts.nextSafe, answer?.safe?.length > 0);
    enable(parts.nextMine, answer?.mined?.length > 0);
    this.#caution();
    if (answer?.probabilities && !answer.safe.length)
      this.#adviceTimer = setTimeout(() => this.#advise(), ADVICE_MS);
    // Never after an edit: the board must not move under the hand that is making it.
    if (answer?.conflict && this.state === this.#loaded) this.board.reveal(answer.conflict.clues);
  }

  scene() {
    const scene = { ...this.#verdicts(), ...this.story.scene };
    const unsure = this.board.frames([this.original.doubtful, "unsure"]);
    return { ...scene, edges: this.original.edges, frames: new Map([...(scene.frames ?? []), ...unsure]) };
  }

  pageKey(event) {
    return this.story.key(event);
  }

  /** An unsure cell is mended, and any other is explained. */
  click(cell) {
    if (this.original.doubts(cell)) this.story.close();
    else this.#why(cell);
  }

  /** A flag never takes the place of a clue. */
  other(cell) {
    const mark = { H: "F", F: "H" }[this.state.cells[this.board.index(cell)]];
    if (mark) this.set([cell], mark);
  }

  #why(cell) {
    const { question, state, story, board } = this;
    const frames = board.frames([[cell], "target"]);
    const open = state.cells[board.index(cell)] <= "8" && !this.original.doubts(cell);
    if (open || this.answer?.conflict) return story.close();
    story.say(cellName(cell), "Working…", { frames });
    this.#explaining.ask(
      (signal) => ask("explain", { ...question, cell }, signal),
      (answer) => this.#explain(cell, answer, frames),
      (error) => story.say(cellName(cell), sentence(error.message), { frames }),
    );
  }

  key(event) {
    const [key, { board }] = [ALSO[event.key.toUpperCase()] ?? event.key.toUpperCase(), this];
    if (/^[0-8FHMS]$/.test(key)) this.type(key);
    else if (key === "9") this.#remark("a cell has at most 8 neighbours");
    else if (key === "ENTER") this.#why(board.cursor);
    else if (key === "N") this.#next(event.shiftKey ? "mined" : "safe");
    else if (key === "DELETE") this.set([board.cursor], "H");
    else if (key === "BACKSPACE") {
      const last = board.index(board.cursor) === this.state.cells.length - 1;
      if (!last || this.state.cells.at(-1) === "H") board.advance(-1); // typing does not move past the last cell
      this.set([board.cursor], "H");
    } else return false;
    return true;
  }

  #remark(message) {
    const { alert } = this.parts;
    alarm(alert, message);
    const shown = alert.firstChild;
    setTimeout(() => alert.firstChild === shown && alarm(alert, null), REMARK_MS);
  }

  #takeTotal() {
    const { mines, alert } = this.parts;
    clearTimeout(this.#totalTimer);
    if (!mines.checkValidity())
      return alarm(alert, "the total of mines is a whole number from 0, or empty if it is not known");
    alarm(alert, null);
    this.change({ mines: mines.value === "" ? null : mines.valueAsNumber });
  }

  /** What the verdicts rest on or lack, in a line that stays in sight. The panel below it has the detail. */
  #caution() {
    const [{ state, parts, answer }, { doubtful, edges }] = [this, this.original];
    const some = (number, noun, more = "") => (number ? [counted(number, noun) + more] : []);
    const cautions = [
      ...some(doubtful.length, "unsure cell"),
      ...some(edges.length, "open edge"),
      ...some(state.trust && state.cells.split("F").length - 1, "flag", " on trust"),
      ...some(state.source?.notes, "note", " on the reading"),
      ...(answer?.consistent === null ? ["no layout found yet"] : []),
    ];
    parts.caution.hidden = !cautions.length;
    parts.caution.textContent = `Note: ${cautions.join(", ")}.`;
  }

  /** For each cell, its look in the position that was answered. A clue that was left out is pale. */
  #answered({ rows }, flag = "F") {
    const [{ cells }, used] = [this.state, rows.join("")];
    return (index) =>
      used[index] === "S" && cells[index] <= "8"
        ? faded(LOOKS[cells[index]])
        : LOOKS[used[index] === "F" ? flag : used[index]];
  }

  #verdicts() {
    const { answer, board, state } = this;
    if (!answer) return { look: (index) => LOOKS[state.cells[index]] };
    const given = this.#answered(answer);
    if (answer.conflict) {
      return {
        look: given,
        frames: board.frames([answer.conflict.clues, "fault"], [answer.conflict.flags, "suspect"]),
      };
    }
    const { kinds, cells: kindOf } = answer.drawn;
    const [looks, unused] = [kinds.map(shade), (index) => answer.open_edges && given(index).veil];
    return {
      look: (index) => (unused(index) ? given(index) : looks[kindOf[index]]),
      describe: (index) =>
        unused(index) ? `clue ${state.cells[index]}, not used: its edge is open` : kinds[kindOf[index]].says,
      frames: board.frames([this.#best, "best"]),
    };
  }

  #explain(cell, answer, frames) {
    const { story, state } = this;
    const short = answer.message ? ` This falls short: ${answer.message}.` : "";
    if (answer.conflict) {
      story.close();
    } else if (answer.steps.length) {
      story.tell(answer.text + short, answer.steps, [cell], this.#answered(answer, state.trust ? "F" : "H"));
    } else if (answer.witnesses) {
      const [title, ...rest] = answer.text.split(/(?<=\.) /);
      story.compare(title, rest.join(" ") + short, cell, answer.witnesses, answer.rows.join(""));
    } else {
      story.say(answer.text ?? `${cellName(cell)} is not explained.`, short.trim(), { frames });
    }
  }

  /** The next such cell after the cursor, with its reasons. */
  #next(kind) {
    const { board } = this;
    const cells = this.answer?.[kind] ?? [];
    const from = board.index(board.cursor) + this.story.open;
    const cell = cells.find((each) => board.index(each) >= from) ?? cells[0];
    if (!cell) return;
    board.goTo(cell);
    this.#why(cell);
  }

  #advise() {
    const { question, parts, board } = this;
    const show = (title, text) => {
      parts.advice.hidden = false;
      parts.advice.replaceChildren(element("h2", {}, title), element("p", {}, ...prose(text, board)));
    };
    this.#advising.ask(
      (signal) => ask("advise", question, signal),
      ({ moves, advice }) => {
        if (moves.length) show("The best move", advice.text);
        this.#best = moves;
        this.draw();
      },
      (error) => show("There is no advice", sentence(error.message)),
    );
  }
}
