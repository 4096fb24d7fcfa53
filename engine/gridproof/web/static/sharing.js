// A board on its way out: the address, the copy that outlives a reload, the copied link and downloads.

import { Latest, send, textOf } from "./api.js";
import { menu, onClick, relabel, saveAs } from "./dom.js";
import { kept } from "./storage.js";

const ADDRESS_MS = 250; // browsers limit how often the address may change
const MOST_STATES = 100;
const SUFFIXES = { text: "txt", certificate: "zip" }; // where it is not the name of the format

/** The output of one editor, which it tells of each new `fragment` by an "address" event. */
export class Sharing {
  /** The part of the address after the `#`. */
  fragment = "";
  #editor;
  #linking = new Latest();
  #timer = 0;
  /** The fragment before the present one. */
  #before;
  /** The latest states by their fragments. A link holds only the board, and not its source. */
  states = new Map();

  /** `downloads` maps labels to formats. */
  constructor(editor, downloads) {
    const { parts } = (this.#editor = editor);
    const warn = (error) => editor.warn(error);
    menu(parts.download, downloads, (format) => this.#download(format).catch(warn));
    onClick(parts.share, () => this.#copy().catch(warn));
  }

  /**
   * The state that this tab had before a reload, if it had one. The address may have changed once more after
   * the reload began, so the `fragment` that was loaded may be the one before this state's.
   */
  restore(fragment) {
    const stored = kept.get(this.#editor.kind);
    if (!stored) return null;
    const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
    this.fragment = reloaded && fragment === stored.before ? fragment : stored.fragment;
    return stored.state;
  }

  /** The state is kept at once. Its address takes the server, and follows. */
  update() {
    const editor = this.#editor;
    const keep = () =>
      kept.set(editor.kind, { state: editor.state, fragment: this.fragment, before: this.#before });
    const linked = (fragment) => {
      if (fragment !== this.fragment) this.#before = this.fragment;
      this.fragment = fragment;
      this.states.delete(fragment);
      this.states.set(fragment, editor.state);
      if (this.states.size > MOST_STATES) this.states.delete(this.states.keys().next().value);
      keep();
      editor.dispatchEvent(new Event("address"));
    };
    const link = () =>
      this.#linking.ask(
        (signal) => this.#link(signal),
        linked,
        () => {}, // the question about the board meets the same fault, and reports it
      );
    keep();
    this.#linking.drop();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(link, ADDRESS_MS);
  }

  #write(format, signal) {
    return send("write", { ...this.#editor.question, kind: this.#editor.kind, format }, signal);
  }

  async #link(signal) {
    const { trust, cells } = this.#editor.state;
    const flags = trust ? "&flags=trust" : cells.includes("F") ? "&flags=check" : "";
    return (
      textOf(await this.#write("link", signal))
        .trim()
        .split("#")[1] + flags
    );
  }

  async #copy() {
    const { share } = this.#editor.parts;
    const link = new URL(`#${await this.#link()}`, location).href;
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      throw new Error("this browser does not let the page copy; the address holds the same link");
    }
    relabel(share, "Copied", "✓");
    setTimeout(() => relabel(share, "Copy link", "Link"), 1500);
  }

  async #download(format) {
    const { kind, state } = this.#editor;
    const download = `${kind}-${state.width}x${state.height}.${SUFFIXES[format] ?? format}`;
    saveAs(download, new Blob([await this.#write(format)]));
  }
}
