// Which part of a board is in view. Lengths are CSS pixels.

export const RULER = { left: 28, top: 18 };
export const LEGIBLE = 26;

const EDGE = 4;
const LARGEST = 96;
const LARGEST_FIT = 76;

export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

export class Camera {
  rows = 1;
  columns = 1;
  width = 0;
  height = 0;
  /** The side of a cell. */
  scale = 1;
  /** Where the board's top left corner is. */
  x = 0;
  y = 0;
  /** Whether the whole board is in view, and is to stay so when the window changes. */
  whole = true;

  get #room() {
    return [Math.max(1, this.width - RULER.left - EDGE), Math.max(1, this.height - RULER.top - EDGE)];
  }

  get #fitting() {
    const [across, down] = this.#room;
    const pixels = Math.min(across / this.columns, down / this.rows, LARGEST_FIT) * devicePixelRatio;
    return Math.max(1, pixels >= 10 ? Math.floor(pixels) : pixels) / devicePixelRatio;
  }

  resize(width, height) {
    Object.assign(this, { width, height });
    if (this.whole) this.fit();
    else this.pan(0, 0);
  }

  fit() {
    this.scale = this.#fitting;
    this.whole = true;
    this.pan(0, 0);
  }

  /** A board that is smaller than the room stays in its middle; a larger one leaves no gap. */
  pan(dx, dy) {
    const place = (at, span, start, room) =>
      span <= room ? start + (room - span) / 2 : clamp(at, start + room - span, start);
    const [across, down] = this.#room;
    this.x = place(this.x + dx, this.columns * this.scale, RULER.left, across);
    this.y = place(this.y + dy, this.rows * this.scale, RULER.top, down);
  }

  /** The point (x, y) stays where it is. */
  zoom(factor, x, y) {
    const scale = clamp(this.scale * factor, this.#fitting, LARGEST);
    const growth = scale / this.scale - 1;
    this.whole = scale <= this.#fitting;
    this.scale = scale;
    this.pan((this.x - x) * growth, (this.y - y) * growth);
  }

  /** Bring these cells into view, legibly. If they lie too far apart for that, only the first. */
  show(cells) {
    const [across, down] = this.#room;
    const span = (axis) =>
      cells.reduce(
        ([low, high], cell) => [Math.min(low, cell[axis]), Math.max(high, cell[axis] + 1)],
        [Infinity, 0],
      );
    const [[top, bottom], [left, right]] = [span(0), span(1)];
    const most = Math.min(across / (right - left + 2), down / (bottom - top + 2));
    if (most < LEGIBLE / 2 && cells.length > 1) return this.show(cells.slice(0, 1));
    const small = this.scale < 0.6 * LEGIBLE;
    if (small || (!this.whole && this.scale > most)) this.zoom(Math.min(LEGIBLE, most) / this.scale, 0, 0);
    if (small || this.#beyond(top, left, bottom, right).some(Boolean)) {
      this.x = RULER.left + across / 2 - ((left + right) / 2) * this.scale;
      this.y = RULER.top + down / 2 - ((top + bottom) / 2) * this.scale;
      this.pan(0, 0);
    }
  }

  /** Pan just enough to keep a cell and its neighbours in view. */
  follow([row, column]) {
    this.pan(...this.#beyond(row - 1, column - 1, row + 2, column + 2));
  }

  /** The cell at this point, or null. */
  cellAt(x, y) {
    const [row, column] = [Math.floor((y - this.y) / this.scale), Math.floor((x - this.x) / this.scale)];
    const inside = row >= 0 && row < this.rows && column >= 0 && column < this.columns;
    return inside && x >= RULER.left && y >= RULER.top ? [row, column] : null;
  }

  middleOf([row, column]) {
    return [this.x + (column + 0.5) * this.scale, this.y + (row + 0.5) * this.scale];
  }

  #beyond(top, left, bottom, right) {
    const [across, down] = this.#room;
    const shift = (at, low, high, start, room) =>
      Math.max(0, start - at - low * this.scale) || Math.min(0, start + room - at - high * this.scale);
    return [shift(this.x, left, right, RULER.left, across), shift(this.y, top, bottom, RULER.top, down)];
  }
}
