// Boards that come from outside: pasted, dropped, chosen or linked. The server reads them all.

import { ask, settings } from "./api.js";
import { alarm, element, enable, onClick, partsOf, sentence } from "./dom.js";

const MOST_NAME = 120;
const dialog = partsOf(document.getElementById("opener"));

const pasted = (text) => [new File([text], "pasted text")];

/** The files of a drop, with those in its folders, in the order in which the command reads them. */
export async function filesOf(transfer) {
  const walk = async (entry) => {
    if (entry.isFile) return [await new Promise((done, fail) => entry.file(done, fail))];
    const [reader, entries] = [entry.createReader(), []];
    const more = () => new Promise((done, fail) => reader.readEntries(done, fail));
    for (let some = await more(); some.length; some = await more()) entries.push(...some);
    const shown = entries
      .filter(({ name }) => !name.startsWith("."))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    return (await Promise.all(shown.map(walk))).flat();
  };
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) =>
    item.webkitGetAsEntry()?.isDirectory ? walk(item.webkitGetAsEntry()) : [item.getAsFile()],
  );
  return (await Promise.all(found)).flat();
}

/** The input of one editor. It may hold many boards, in many files. */
export class Source {
  #editor;
  #input = null;
  #number = 0;
  #turn = 0;

  constructor(editor) {
    const { parts } = (this.#editor = editor);
    const leaf = (number) => this.#show(this.#input, number).catch((error) => editor.warn(error));
    onClick(parts.open, () => this.#offer());
    onClick(parts.earlier, () => leaf(this.#number - 1));
    onClick(parts.later, () => leaf(this.#number + 1));
    parts.index.addEventListener(
      "change",
      () => parts.index.reportValidity() && leaf(parts.index.valueAsNumber - 1),
    );
  }

  forget() {
    this.#turn++;
    this.#editor.parts.source.hidden = true;
  }

  /** What cannot be read goes to the dialog, where it can be mended, or its format named. */
  async openText(text) {
    await this.#open(pasted(text)).catch((error) => this.#offer(error, text));
  }

  async openFiles(files) {
    await this.#open(files).catch((error) => this.#offer(error, "", files));
  }

  async openLink(fragment, more) {
    try {
      await this.#open(pasted(`#${fragment}`), { format: "link" }, more);
      this.forget();
    } catch (error) {
      this.#editor.warn(error);
    }
  }

  /** `options` are for the reader, and `extra` for the editor's state. */
  #open(files, options = {}, extra = {}) {
    return this.#show({ files, options, extra, counts: [] }, 0);
  }

  #offer(error = null, text = "", files = []) {
    const { kind } = this.#editor;
    const transfer = new DataTransfer();
    for (const file of files) transfer.items.add(file);
    dialog.files.files = transfer.files;
    dialog.text.value = text;
    dialog.symbols.value = "";
    dialog.symbols.parentElement.hidden = kind !== "position";
    const formats = settings.formats[kind].map((name) => element("option", {}, name));
    dialog.format.replaceChildren(element("option", { value: "" }, "detect"), ...formats);
    alarm(dialog.alert, error?.message);
    const submit = async (event) => {
      event.preventDefault();
      const chosen = dialog.files.files.length ? [...dialog.files.files] : pasted(dialog.text.value);
      try {
        await this.#open(chosen, { format: dialog.format.value, symbols: dialog.symbols.value });
        dialog.root.close();
        this.#editor.board.focus();
      } catch (refusal) {
        alarm(dialog.alert, refusal.message);
      }
    };
    dialog.root.onsubmit = dialog.files.onchange = submit;
    dialog.text.oninput = () => {
      dialog.files.value = "";
    };
    dialog.cancel.onclick = () => dialog.root.close();
    if (!dialog.root.open) dialog.root.showModal();
  }

  async #show(input, number) {
    const editor = this.#editor;
    const [turn, state] = [++this.#turn, editor.state];
    const { entry, more } = await this.#read(input, number);
    if (turn !== this.#turn || (state && state !== editor.state)) return; // the user has moved on
    const alone = !number && !more;
    if (entry.status !== "ok" && alone) throw new Error(entry.message);
    const name = entry.name.length > MOST_NAME ? `${entry.name.slice(0, MOST_NAME)}…` : entry.name;
    if (entry.status === "ok") editor.load(entry.rows, entry.mines, input.extra);
    alarm(
      editor.parts.alert,
      entry.message && `this board cannot be read, so the last one stays: ${entry.message}`,
    );
    [this.#input, this.#number] = [input, number];
    const { parts } = editor;
    parts.source.hidden = false;
    parts.sourceName.textContent = [`From ${name}`, ...entry.notes.map(sentence)].join("\n");
    parts.leaf.hidden = alone;
    parts.index.value = number + 1;
    enable(parts.earlier, number > 0);
    enable(parts.later, more);
  }

  /** Boards are numbered through all the files. `counts` remembers how many each has. */
  async #read({ files, options, counts }, number) {
    let index = number;
    for (const [place, file] of files.entries()) {
      if (counts[place] === undefined || index < counts[place]) {
        if (file.size > settings.most_bytes) {
          throw new Error(
            `the page takes files of up to ${settings.most_bytes / 1e6} MB; use the command for ${file.name}`,
          );
        }
        const query = new URLSearchParams({ kind: this.#editor.kind, name: file.name, index, ...options });
        const entry = await ask(`read?${query}`, file);
        if (entry.boards !== null) counts[place] = entry.boards;
        if (index < (counts[place] ?? Infinity)) {
          return { entry, more: index + 1 !== counts[place] || place + 1 < files.length };
        }
      }
      index -= counts[place];
    }
    throw new Error(
      files.length ? `there is no board ${number + 1}: the last is ${number - index}` : "there are no files",
    );
  }
}
