// Where an editor's board came from, and leafing through the other boards of that input.
//
// The place is part of the editor's state, as `source`, so Undo and a reload bring it back. It has the `text`
// to show, with so many `notes` in it. In a batch it also has the input's `key`, the board's `number`, and a
// `fault` if that cannot be read.

import { Latest } from "./api.js";
import { counted, enable, onClick, sentence } from "./dom.js";
import { readBoard, readFile } from "./input.js";
import { keepPicture } from "./original.js";
import { shelf } from "./storage.js";

const MOST_NAME = 120;

export class Leaves {
  #editor;
  #inputs = new Map();
  /** Each board of a batch as it was left, with its edits. The shelf has them too, for after a reload. */
  #left = new Map();
  #reading = new Latest();
  /** The number of the board that is being read, if one is. */
  #wanted = null;

  constructor(editor) {
    const { parts } = (this.#editor = editor);
    onClick(parts.earlier, () => this.#leaf(this.#number - 1));
    onClick(parts.later, () => this.#leaf(this.#number + 1));
    parts.index.addEventListener(
      "change",
      () => parts.index.reportValidity() && this.#leaf(parts.index.valueAsNumber - 1),
    );
  }

  get #source() {
    return this.#editor.state.source;
  }

  get #number() {
    return this.#wanted ?? this.#source.number;
  }

  begin(input, entry) {
    const key = input.alone ? undefined : Date.now();
    if (key) {
      this.#inputs.set(key, input);
      shelf.set(key, input);
      this.#count(input);
    }
    this.#load(entry, { key, number: 0 }, input.trust);
  }

  /** The editor's state has changed, so a board that is still being read is no longer wanted. */
  async show() {
    const key = this.#source?.key;
    this.#reading.drop();
    this.#wanted = null;
    this.#present();
    if (!key || this.#inputs.has(key)) return;
    this.#inputs.set(key, null);
    this.#inputs.set(key, await shelf.get(key));
    this.#present();
    if (this.#inputs.get(key)) this.#count(this.#inputs.get(key));
  }

  #present() {
    const [{ parts }, source] = [this.#editor, this.#source];
    const input = this.#inputs.get(source?.key);
    parts.sourceName.hidden = !source;
    parts.sourceName.textContent = source?.text ?? "";
    parts.leaf.hidden = !input;
    if (!input) return;
    const known = input.files.reduce((sum, file) => sum + (file.boards ?? 1), 0);
    const all = input.files.every((file) => file.boards);
    if (document.activeElement !== parts.index) parts.index.value = this.#number + 1;
    parts.count.textContent =
      this.#wanted === null ? `of ${known.toLocaleString("en")}${all ? "" : "+"}` : "Reading…";
    enable(parts.earlier, this.#number > 0);
    enable(parts.later, !all || this.#number + 1 < known);
  }

  async #count(input) {
    for (const file of input.files.filter((each) => !each.boards)) {
      if (!(await readFile(file, 0, this.#editor.kind, input.options).catch(() => null))) return;
      this.#present();
    }
  }

  #leaf(wanted) {
    const [editor, { key, number: here, fault }] = [this.#editor, this.#source];
    if (!fault) this.#left.set(`${key} ${here}`, editor.state);
    const shelved = fault || shelf.set([key, here], editor.state);
    this.#wanted = wanted;
    this.#present();
    this.#reading.ask(
      async () => {
        const [[entry, number]] = await Promise.all([
          readBoard(this.#inputs.get(key), wanted, editor.kind),
          shelved,
        ]);
        return [entry, number, this.#left.get(`${key} ${number}`) ?? (await shelf.get([key, number]))];
      },
      ([entry, number, left]) => {
        if (left) editor.replace(left);
        else this.#load(entry, { key, number });
        editor.parts.index.value = number + 1;
      },
      (error) => {
        this.show();
        editor.warn(error);
      },
    );
  }

  #load(entry, place, trust) {
    const { status, message, name, box } = entry;
    const total = box ? this.#lastTotal(entry) : null;
    const notes = [...entry.notes];
    if (total !== null) notes.push(`the total of ${counted(total, "mine")} is kept from the last picture`);
    const tips = total === null ? (entry.tips ?? []) : [];
    const shown = name.length > MOST_NAME ? `${name.slice(0, MOST_NAME)}…` : name;
    const text = [`From ${shown}`, ...[...notes, ...tips].map(sentence)].join("\n");
    const source = { ...place, text, notes: notes.length, picture: box && keepPicture(entry) };
    const fault = `this board cannot be read, so the last one stays: ${message}`;
    if (status === "ok") this.#editor.load({ ...entry, total: entry.total ?? total }, { source }, trust);
    else this.#editor.change({ source: { ...source, fault } });
  }

  /** The total of the picture before, if that had the same size. That of a part says nothing of a whole board. */
  #lastTotal({ rows, open_edges: open }) {
    const { source, height, width, mines, edges } = this.#editor.state;
    const alike = height === rows.length && width === rows[0].length && (open.length || !edges?.length);
    return source?.picture && alike ? mines : null;
  }
}
