// The screenshot that a position was read from, beside the board, and the doubts that its reading left.
//
// The state's `source.picture` has the `key` of the file on the shelf, the `box` of the board in it, and the
// board's `size` as read. `doubtful` lists the unsure cells that nobody has typed or confirmed yet, and `edges`
// those sides past which the board may go on. A link has the doubts, but no picture.

import { clamp } from "./camera.js";
import { cellName, counted, element, onClick, prose } from "./dom.js";
import { draw, icon, LOOKS } from "./looks.js";
import { shelf } from "./storage.js";

const CROP = 2; // cells across the crop of an unsure one, which is in its middle
const PIXELS = 40; // to a cell, in the canvas
const [TINY, LEGIBLE] = [9, 18]; // pixels to a cell, on the screen
const UPRIGHT = 1.3; // a board that is no wider than this, for its height, has the picture on its left

const listed = (names) => new Intl.ListFormat("en-GB").format(names);
const nameOf = (mark) => LOOKS[mark].meaning || mark;
const bitmaps = new Map();
const decoded = (content) => createImageBitmap(content).catch(() => null);

/** Keep the file of an entry that was read from a picture, and return what the state needs of it. */
export function keepPicture({ content, box, rows }) {
  const key = Date.now() + 0.5; // a batch that is shelved at the same moment has a whole number
  shelf.set(key, content);
  bitmaps.clear();
  bitmaps.set(key, decoded(content));
  return { key, box, size: [rows.length, rows[0].length] };
}

export class Original {
  #editor;

  constructor(editor) {
    const { parts, board } = (this.#editor = editor);
    parts.showOriginal.addEventListener("change", () => this.show());
    onClick(parts.confirm, () => editor.confirm(this.doubtful));
    onClick(parts.whole, () => editor.change({ edges: [] }));
    onClick(parts.nextUnsure, () => this.#next());
    for (const mark of "012345678HF") {
      const onclick = ({ detail: clicks }) => {
        if (clicks > 1) return; // or a double click would settle the next cell too, unseen
        editor.set([board.cursor], mark);
        this.#next();
      };
      const look = icon(mark === "0" ? { ...LOOKS[0], text: mark } : LOOKS[mark]);
      parts.values.append(
        element("button", { value: mark, ariaLabel: `Read as ${nameOf(mark)}`, onclick }, look),
      );
    }
  }

  get doubtful() {
    const { doubtful = [], height, width } = this.#editor.state;
    return doubtful.filter(([row, column]) => row < height && column < width);
  }

  get edges() {
    return this.#editor.state.edges ?? [];
  }

  doubts(cell) {
    return this.doubtful.some((each) => cellName(each) === cellName(cell));
  }

  show() {
    const [{ parts, state, board }, { doubtful, edges }] = [this.#editor, this];
    const picture = state.source?.picture;
    const names = doubtful.map((cell) => `${cellName(cell)} as ${nameOf(state.cells[board.index(cell)])}`);
    const text =
      `The reading of ${counted(doubtful.length, "cell")} is unsure: ${listed(names)}. ` +
      "Until you confirm it, such a cell counts as hidden.";
    parts.unsure.hidden = !doubtful.length;
    parts.unsureText.replaceChildren(...prose(text, board));
    parts.edges.hidden = !edges.length;
    parts.edgesText.textContent =
      `The board may go on past the dashed ${edges.length > 1 ? "edges" : "edge"} at the ${listed(edges)}. ` +
      "So neither the clues there nor the total of mines are used.";
    parts.showOriginal.parentElement.hidden = !picture;
    parts.original.hidden = !picture || !parts.showOriginal.checked;
    parts.original.parentElement.classList.toggle("upright", state.width < UPRIGHT * state.height);
    this.paint();
  }

  /** Bring the picture, and the card of the unsure cell under the cursor, up to date. */
  async paint() {
    const { parts, state, board, story } = this.#editor;
    const picture = state.source?.picture;
    parts.mend.hidden = story.open || !this.doubts(board.cursor);
    if (!parts.mend.hidden) {
      const seen = state.cells[board.index(board.cursor)];
      parts.mendTitle.textContent = `What does ${cellName(board.cursor)} show?`;
      for (const button of parts.values.children) button.classList.toggle("likeliest", button.value === seen);
      parts.mend.scrollIntoView({ block: "nearest" });
    }
    if (picture && !bitmaps.has(picture.key)) bitmaps.set(picture.key, shelf.get(picture.key).then(decoded));
    const bitmap = await bitmaps.get(picture?.key);
    if (state !== this.#editor.state) return;
    parts.crop.hidden = !bitmap;
    parts.original.hidden ||= !bitmap;
    if (!parts.original.hidden) this.#paintPart(parts.original, bitmap, ...this.#inView());
    if (bitmap && !parts.mend.hidden) {
      const corner = board.cursor.map((at) => at - (CROP - 1) / 2);
      this.#paintPart(parts.crop, bitmap, corner, [CROP, CROP], []);
    }
  }

  #next() {
    const [{ board, story }, { doubtful }] = [this.#editor, this];
    const next = doubtful.find((cell) => board.index(cell) > board.index(board.cursor)) ?? doubtful[0];
    story.close();
    if (next) board.goTo(next);
    board.focus();
  }

  /** The first cell, the size and the frames of the picture. Where room is short, it is the part near the cursor. */
  #inView() {
    const { parts, state, board } = this.#editor;
    const { size } = state.source.picture;
    const room = [parts.original.clientHeight, parts.original.clientWidth];
    const cramped = size.some((cells, axis) => room[axis] < TINY * cells);
    const shown = size.map((cells, axis) =>
      cramped ? clamp(Math.floor(room[axis] / LEGIBLE), 1, cells) : cells,
    );
    const first = size.map((cells, axis) =>
      clamp(board.cursor[axis] - (shown[axis] >> 1), 0, cells - shown[axis]),
    );
    const frames = this.doubtful.map((cell) => [cell, LOOKS.unsure]);
    return [first, shown, [...frames, [board.cursor, LOOKS.target]]];
  }

  #paintPart(canvas, bitmap, first, shown, frames) {
    const { box, size } = this.#editor.state.source.picture;
    const [[left, top, right, bottom], context] = [box, canvas.getContext("2d")];
    Object.assign(canvas, { height: shown[0] * PIXELS, width: shown[1] * PIXELS });
    context.translate(-first[1] * PIXELS, -first[0] * PIXELS);
    context.drawImage(
      bitmap,
      left,
      top,
      right - left,
      bottom - top,
      0,
      0,
      size[1] * PIXELS,
      size[0] * PIXELS,
    );
    for (const [[row, column], look] of frames) draw(context, look, PIXELS, column * PIXELS, row * PIXELS);
  }
}
