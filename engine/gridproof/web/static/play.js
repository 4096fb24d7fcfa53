// The Play view. The server makes every move; this only keeps the game between them.

import { ask, report, send, settings } from "./api.js";
import { Board, showTools } from "./board.js";
import { alarm, counted, element, enable, onClick, partsOf, prose, relabel, saveAs } from "./dom.js";
import { History } from "./history.js";
import { LOOKS } from "./looks.js";
import { offer, openFiles, views } from "./opener.js";
import { kept } from "./storage.js";
import { Story } from "./story.js";

const SLOW_MS = 300; // before a wait is mentioned, and between reports on it
const PAUSE_MS = { proof: 200, guess: 900 }; // between the moves of autoplay
const MOST_PAUSED = 2500; // cells. On a larger board, autoplay does not pause after a proof.
const RESULTS = { won: "Won! Every safe cell is open.", lost: "Lost: that was a mine." };

const presetOf = (size) =>
  size.startsWith("5x5x")
    ? "5x5x5"
    : (Object.keys(settings.presets).find((name) => settings.presets[name] === size) ?? "");

export class Play extends EventTarget {
  fragment = "play";
  kind = "deal";
  /** Each entry is an answer, with the `name` of a game that was opened, and after a loss the rows `seen` before it. */
  #history = new History(null);
  #flagging = false;
  /** Moves are made one after another, each on the game that the last one left. */
  #queue = Promise.resolve();
  #waiting = 0;
  /** Aborted by whatever makes all waiting moves pointless. */
  #era = new AbortController();
  /** Aborted also by the player's own move, which must not wait for the solver's. */
  #help = new AbortController();
  #auto = false;
  /** What First click was before No guessing changed it. */
  #ownRule = "classic";

  /** `analyse(rows, mines)` takes a position to the other view. */
  constructor(root, analyse) {
    super();
    const parts = (this.parts = partsOf(root));
    this.board = new Board(parts, {
      key: (event) => this.#key(event),
      click: (cell) => this.#click(cell),
      other: (cell) => this.#move("flag", cell),
      paints: () => false,
    });
    this.story = new Story(parts, this.board, () => this.#draw());
    showTools(parts.tools, [{ name: "Open" }, { name: "Flag", look: LOOKS.F }], ({ look }) => {
      this.#flagging = Boolean(look);
    });
    const size = () => [parts.width, parts.height, parts.mines].map((input) => input.valueAsNumber).join("x");
    parts.setup.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#newGame(size());
      parts.more.togglePopover(false);
      this.board.focus();
    });
    // On a small screen most settings are folded away, where a browser cannot point at a wrong one.
    parts.more.addEventListener(
      "invalid",
      () => parts.unfold.offsetWidth && parts.more.togglePopover(true),
      true,
    );
    onClick(parts.cancel, () => this.#endEra());
    addEventListener("back", () => root.hidden || this.start());
    parts.preset.addEventListener("change", () => {
      const chosen = settings.presets[parts.preset.value] ?? parts.preset.value;
      if (chosen) [parts.width.value, parts.height.value, parts.mines.value] = chosen.split("x");
    });
    for (const input of [parts.width, parts.height, parts.mines]) {
      input.addEventListener("input", () => {
        parts.preset.value = presetOf(size());
      });
    }
    parts.noGuess.addEventListener("change", () => {
      if (parts.noGuess.checked) this.#ownRule = parts.rule.value;
      parts.rule.value = parts.noGuess.checked ? "modern" : this.#ownRule;
      if (!parts.noGuess.checked) parts.difficulty.value = "";
    });
    parts.difficulty.addEventListener("change", () => {
      if (parts.difficulty.value && !parts.noGuess.checked) parts.noGuess.click();
    });
    const withFile = (use) => () => this.#file().then(use, (error) => report(parts.alert, error));
    onClick(
      parts.save,
      withFile((file) => saveAs(file.name, file)),
    );
    onClick(
      parts.toReview,
      withFile(async (file) => openFiles(await views.turnTo("replay"), [file])),
    );
    // Before the first click, nothing is lost by starting again, so a new setting takes effect at once.
    parts.setup.addEventListener("change", (event) => {
      const halfway =
        [parts.width, parts.height].includes(event.target) &&
        parts.mines.valueAsNumber >= parts.width.valueAsNumber * parts.height.valueAsNumber;
      alarm(parts.alert, null);
      if (this.#now?.game.layout) parts.later.hidden = false;
      else if (!halfway && parts.setup.checkValidity()) this.#newGame(size());
    });
    onClick(parts.open, () => offer(this));
    onClick(parts.hint, () => this.#assist("hint"));
    onClick(parts.step, () => this.#assist("step"));
    onClick(parts.auto, () => this.#toggleAuto());
    onClick(parts.undo, () => this.travel(-1));
    onClick(
      parts.toAnalyse,
      () => this.#now && analyse(this.#now.seen ?? this.#now.game.rows, this.#now.game.mines),
    );
  }

  get #now() {
    return this.#history.now;
  }

  start() {
    if (this.#now || this.#waiting) return;
    const stored = kept.get("game");
    if (!stored) return void this.#newGame("beginner", true);
    this.#history.push(stored.answer);
    this.#refresh();
    this.#fillForm();
  }

  take(_, { game, result, mines_left, name }) {
    this.#endEra();
    this.#history.push({ game, result, mines_left, name });
    this.#refresh();
    this.#fillForm();
    this.board.fit();
  }

  pageKey(event) {
    return this.story.key(event);
  }

  leave() {
    this.#stopHelp();
  }

  travel(step) {
    this.#endEra();
    if (!this.#history.go(step)) return;
    this.#refresh();
    this.#fillForm();
  }

  async #file() {
    const { game } = this.#now;
    const content = await send("play", { action: "save", game });
    return new File([content], `game-${game.rows[0].length}x${game.rows.length}-${game.seed}.json`);
  }

  #click(cell) {
    const isOpen = this.#now?.game.rows[cell[0]][cell[1]] <= "8";
    this.#move(this.#flagging && !isOpen ? "flag" : "open", cell);
  }

  #key(event) {
    const [key, { cursor }] = [event.key.toUpperCase(), this.board];
    if (key === "ENTER" || key === " ") this.#click(cursor);
    else if (key === "F") this.#move("flag", cursor);
    else if (key === "H") this.#assist("hint");
    else if (key === "N") this.#assist("step");
    else if (key === "A") this.#toggleAuto();
    else return false;
    return true;
  }

  /** Only a `preset` changes the form, in which the user may be typing. */
  async #newGame(board, preset = false) {
    const { parts } = this;
    const seed = parts.seed.value === "" ? null : parts.seed.valueAsNumber;
    this.#endEra();
    const request = {
      action: "start",
      board,
      seed,
      rule: parts.rule.value,
      no_guess: parts.noGuess.checked,
      difficulty: parts.difficulty.value || null,
    };
    if (!(await this.#enqueue(request, this.#era.signal))) return;
    this.board.fit();
    parts.later.hidden = true;
    if (preset) this.#fillForm();
  }

  #move(action, cell) {
    this.#stopHelp();
    this.#enqueue({ action, cell }, this.#era.signal);
  }

  #assist(action) {
    if (this.#auto) this.#stopHelp();
    return this.#enqueue({ action }, this.#help.signal);
  }

  async #toggleAuto() {
    const wanted = !this.#auto;
    this.#stopHelp();
    this.#setAuto(wanted);
    if (wanted) this.board.fit();
    const { signal } = this.#help;
    while (wanted && !signal.aborted) {
      const answer = await this.#enqueue({ action: "sweep" }, signal);
      if (!answer || answer.result) return signal.aborted || this.#setAuto(false);
      const { rows, columns } = this.board.camera;
      const pause = answer.hint.guess ? PAUSE_MS.guess : rows * columns > MOST_PAUSED ? 0 : PAUSE_MS.proof;
      await new Promise((done) => setTimeout(done, pause));
    }
  }

  #setAuto(on) {
    this.#auto = on;
    relabel(this.parts.auto, ...(on ? ["Stop", "Stop"] : ["Autoplay", "Auto"]));
  }

  #stopHelp() {
    this.#help.abort();
    this.#help = new AbortController();
    this.#setAuto(false);
  }

  #endEra() {
    this.#stopHelp();
    this.#era.abort();
    this.#era = new AbortController();
  }

  /** The answer, or nothing if the move failed or came to be pointless. */
  #enqueue(request, signal) {
    const { parts } = this;
    const starts = request.action === "start";
    const run = async () => {
      const began = performance.now();
      const slow = setInterval(() => this.#wait(starts, (performance.now() - began) / 1000), SLOW_MS);
      try {
        if (signal.aborted || (!starts && (!this.#now || this.#now.result))) return null;
        const answer = await ask("play", { ...request, game: starts ? null : this.#now.game }, signal);
        if (signal.aborted) return null;
        const first = !starts && !this.#now.game.layout;
        this.#show(answer, starts);
        if (first) this.#fillForm(); // it may still hold a setting that was refused
        if (answer.hint) this.#tell(answer.hint, request.action);
        return answer;
      } catch (error) {
        if (signal.aborted) return null;
        this.#endEra(); // the moves that wait were meant for the board after this one
        report(parts.alert, error, error.lasting ? null : () => this.#enqueue(request, this.#era.signal));
        return null;
      } finally {
        clearInterval(slow);
        parts.wait.hidden = true;
        parts.root.ariaBusy = String(--this.#waiting > 0);
      }
    };
    this.#waiting++;
    parts.root.ariaBusy = "true";
    return (this.#queue = this.#queue.then(run));
  }

  /** Say what is taking so many seconds. */
  #wait(starts, seconds) {
    const [{ parts }, game] = [this, this.#now?.game];
    const deals = !starts && game.no_guess && !game.layout;
    const what = deals
      ? `Looking for a board that needs no guess${game.difficulty ? ` and is ${game.difficulty}` : ""}`
      : "Working";
    parts.wait.hidden = false;
    parts.waitText.textContent = `${what}, for up to ${settings.time_limit} s…`;
    parts.progress.value = seconds / settings.time_limit;
  }

  #show({ game, result, mines_left, ending }, starts) {
    const before = starts ? null : this.#now;
    const seen = result === "lost" ? before.game.rows : undefined;
    if (JSON.stringify(game) !== JSON.stringify(this.#now?.game))
      this.#history.push({ game, result, mines_left, ending, seen, name: before?.name });
    this.#refresh();
  }

  #refresh() {
    const { parts } = this;
    const { game, result, ending } = this.#now;
    alarm(parts.alert, null);
    parts.ending.hidden = !result;
    parts.endingText.replaceChildren(
      ...(ending ?? []).map((line) => element("p", {}, ...prose(line, this.board))),
    );
    if (result) parts.panel.scrollTop = 0;
    this.board.setSize(game.rows.length, game.rows[0].length);
    for (const button of [parts.hint, parts.step, parts.auto]) enable(button, !result);
    enable(parts.undo, this.#history.canUndo);
    kept.set("game", { answer: this.#now });
    this.story.forget();
    this.#draw();
    this.#sumUp();
  }

  #fillForm() {
    const [{ parts }, { game }] = [this, this.#now];
    parts.later.hidden = true;
    parts.difficulty.value = game.difficulty ?? "";
    const size = [game.rows[0].length, game.rows.length, game.mines];
    [parts.width.value, parts.height.value, parts.mines.value] = size;
    [parts.preset.value, parts.rule.value, parts.noGuess.checked] = [
      presetOf(size.join("x")),
      game.rule,
      game.no_guess,
    ];
  }

  #sumUp() {
    const { game, result, mines_left: left, name } = this.#now;
    const progress =
      left < 0 ? `${counted(-left, "flag")} too many.` : `${counted(left, "mine")} left to flag.`;
    const lines = [
      RESULTS[result] ?? (game.layout ? progress : "Open any cell to begin."),
      `${game.rows[0].length}x${game.rows.length} with ${counted(game.mines, "mine")}${game.no_guess ? `, ${game.difficulty ?? "no guessing"}` : ""}. ${name ? `From ${name}` : `Seed ${game.seed}`}.`,
    ];
    this.parts.summary.replaceChildren(...lines.map((line) => element("p", {}, line)));
  }

  #look() {
    const { rows, layout, hit } = this.#now.game;
    const cells = rows.join("");
    if (!hit) return (index) => LOOKS[cells[index]];
    const [mines, last] = [layout.join(""), this.board.index(hit)];
    const shown = (mark, mined) => (mined === (mark === "F") ? mark : mined ? "laid" : "wrong");
    return (index) => LOOKS[index === last ? "hit" : shown(cells[index], mines[index] === "*")];
  }

  #draw() {
    this.board.show({ look: this.#look(), ...this.story.scene });
  }

  #tell(hint, action) {
    const { board, story } = this;
    const [look, done] = [this.#look(), action !== "hint"];
    if (hint.steps.length) {
      const known = new Set(hint.known.map((cell) => board.index(cell)));
      const before = (index) =>
        !done && look(index) === LOOKS.F && !known.has(index) ? LOOKS.H : look(index);
      story.tell(hint.text, hint.steps, hint.moves, before, done);
    } else {
      const single = hint.guess || hint.moves.length === 1;
      const title = hint.guess ? "A guess" : done ? "The last move" : "Hint";
      story.say(title, hint.text, { frames: board.frames([single || !done ? hint.moves : [], "target"]) });
      if (action !== "sweep") board.reveal(hint.moves);
    }
    if (action !== "sweep" && hint.moves.length) board.moveTo(hint.moves[0], false);
  }
}
