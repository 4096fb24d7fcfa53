// Drawing a board on a canvas. Lengths are device pixels.
//
// Cells are copied into one image, pixel by pixel, so a frame costs the same however many are in view.

import { settings } from "./api.js";
import { clamp, RULER } from "./camera.js";
import { draw, FONT, LOOKS } from "./looks.js";

const LEAST_FRAMED = 10;

const scratch = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

export class Painter {
  #canvas;
  #context;
  #image = null;
  #side = 0;
  #sprites = new Map();

  constructor(canvas) {
    this.#canvas = canvas;
    this.#context = canvas.getContext("2d");
  }

  /** `scene` has a look for each cell, `frames` by index, `paths` and open `edges`. `rings` are cells to encircle. */
  paint(camera, scene, rings) {
    const ratio = devicePixelRatio;
    const [width, height] = [Math.round(camera.width * ratio), Math.round(camera.height * ratio)];
    if (!width || !height) return;
    if (this.#image?.width !== width || this.#image.height !== height) {
      Object.assign(this.#canvas, { width, height });
      this.#image = new ImageData(width, height);
    }
    const scale = camera.scale * ratio;
    if (this.#side !== (this.#side = Math.ceil(scale - 1e-6))) this.#sprites.clear();
    const axis = (start, count, from, to) => {
      const edge = (index) => Math.round(start * ratio) + Math.round(index * scale);
      const first = Math.max(0, Math.floor((from - start * ratio) / scale) - 1);
      const end = Math.min(count, Math.ceil((to - start * ratio) / scale) + 1);
      return { edge, first, end, limit: to, from: Math.max(from, edge(0)), to: Math.min(to, edge(count)) };
    };
    const across = axis(camera.x, camera.columns, Math.round(RULER.left * ratio), width);
    const down = axis(camera.y, camera.rows, Math.round(RULER.top * ratio), height);
    const context = this.#context;
    this.#cells(scene.looks, camera.columns, across, down);
    context.strokeStyle = settings.grid;
    context.lineWidth = 1;
    context.strokeRect(across.from + 0.5, down.from + 0.5, across.to - across.from, down.to - down.from);
    context.save();
    context.beginPath();
    context.rect(across.from - 3 * ratio, down.from - 3 * ratio, width, height);
    context.clip();
    this.#frames(scene.frames, camera.columns, across, down);
    for (const path of scene.paths) this.#path(path, across, down, scale);
    for (const [row, column] of rings) this.#ring(across.edge(column), down.edge(row));
    context.restore();
    this.#edges(scene.edges, across, down);
    this.#rulers(across, down, scale);
  }

  #pixels(look) {
    let pixels = this.#sprites.get(look);
    if (!pixels) {
      const side = this.#side;
      if (scratch.canvas.height < side) scratch.canvas.width = scratch.canvas.height = side;
      draw(scratch, look, side, 0, 0);
      this.#sprites.set(look, (pixels = new Uint32Array(scratch.getImageData(0, 0, side, side).data.buffer)));
    }
    return pixels;
  }

  #cells(looks, columns, across, down) {
    const { width, data } = this.#image;
    const [out, side] = [new Uint32Array(data.buffer).fill(0), this.#side];
    const edges = Int32Array.from({ length: across.end - across.first + 1 }, (_, at) =>
      across.edge(across.first + at),
    );
    const starts = edges.map((x) => clamp(x, across.from, across.to));
    for (let row = down.first; row < down.end; row++) {
      const top = down.edge(row);
      const sprites = looks
        .slice(row * columns + across.first, row * columns + across.end)
        .map((look) => this.#pixels(look));
      for (let y = Math.max(top, down.from), end = Math.min(down.edge(row + 1), down.to); y < end; y++) {
        copyLine(out, y * width, sprites, (y - top) * side, edges, starts);
      }
    }
    this.#context.putImageData(this.#image, 0, 0);
  }

  /** A frame is never smaller than can be seen. */
  #frames(frames, columns, across, down) {
    const [context, side] = [this.#context, this.#side];
    for (const [index, name] of frames) {
      const [row, column] = [Math.floor(index / columns), index % columns];
      if (row < down.first || row >= down.end || column < across.first || column >= across.end) continue;
      const [x, y] = [across.edge(column), down.edge(row)];
      if (side >= LEAST_FRAMED) {
        draw(context, LOOKS[name], side, x, y);
      } else {
        context.strokeStyle = LOOKS[name].shapes[0][0];
        context.lineWidth = 2;
        context.strokeRect(x - 1, y - 1, side + 2, side + 2);
      }
    }
  }

  /** A dashed line along each, in the colour of an unsure cell. One that is out of view is at the view's edge. */
  #edges(edges, across, down) {
    const [context, unit] = [this.#context, devicePixelRatio];
    const [left, right, top, bottom] = [
      across.from - unit,
      across.to + unit,
      down.from - unit,
      down.to + unit,
    ];
    const ends = {
      top: [left, top, right, top],
      right: [right, top, right, bottom],
      bottom: [left, bottom, right, bottom],
      left: [left, top, left, bottom],
    };
    context.save();
    Object.assign(context, { strokeStyle: LOOKS.unsure.shapes[0][0], lineWidth: 5 * unit, lineCap: "butt" });
    context.setLineDash([12 * unit, 6 * unit]);
    for (const [x, y, u, v] of edges.map((edge) => ends[edge]))
      context.stroke(new Path2D(`M${x} ${y}L${u} ${v}`));
    context.restore();
  }

  /** A line through its cells, with an arrow to the point `exit`, which is half a cell further. */
  #path({ cells, exit, bold }, across, down, scale) {
    const context = this.#context;
    const point = ([row, column]) => [across.edge(column) + scale / 2, down.edge(row) + scale / 2];
    const [[x, y], [u, v]] = [point(cells.at(-1)), point(exit)];
    const width = Math.max(bold ? 3.5 * devicePixelRatio : 1, scale * (bold ? 0.16 : 0.07));
    const [dx, dy] = [Math.sign(Math.round(u - x)), Math.sign(Math.round(v - y))];
    const [tipX, tipY, wing] = [
      x + (dx * scale) / 2,
      y + (dy * scale) / 2,
      Math.max(1.4 * width, scale * 0.18),
    ];
    const line = new Path2D();
    for (const cell of cells) line.lineTo(...point(cell));
    line.lineTo(tipX, tipY);
    for (const turn of [1, -1]) {
      line.moveTo(tipX, tipY);
      line.lineTo(tipX - wing * (dx + turn * dy), tipY - wing * (dy + turn * dx));
    }
    context.lineCap = context.lineJoin = "round";
    for (const [colour, thickness] of [
      ["#fff", bold ? width + 3 : 0],
      [settings.accent, width],
    ]) {
      Object.assign(context, { strokeStyle: colour, lineWidth: thickness });
      if (thickness) context.stroke(line);
    }
  }

  /** Dark within light, to show on any cell. */
  #ring(x, y) {
    const [context, unit] = [this.#context, devicePixelRatio];
    const reach = Math.max(unit, 6 * unit - this.#side / 2);
    for (const [colour, width] of [
      ["#fff", 4],
      ["#000", 2],
    ]) {
      Object.assign(context, { strokeStyle: colour, lineWidth: width * unit });
      context.strokeRect(x - reach, y - reach, this.#side + 2 * reach, this.#side + 2 * reach);
    }
  }

  #rulers(across, down, scale) {
    const [context, unit] = [this.#context, devicePixelRatio];
    context.font = `${11 * unit}px ${FONT}`;
    context.fillStyle = getComputedStyle(this.#canvas).getPropertyValue("--faint");
    context.textBaseline = "middle";
    const label = (axis, room, write) => {
      const step = [1, 2, 5, 10, 20, 50].find((each) => each * scale >= room * unit) ?? 100;
      for (let index = Math.ceil(axis.first / step) * step; index < axis.end; index += step) {
        const middle = axis.edge(index) + scale / 2;
        if (middle >= axis.from && middle <= Math.min(axis.to, axis.limit - (room * unit) / 2 + 3 * unit))
          write(index, middle);
      }
    };
    context.textAlign = "center";
    label(across, 6 + 7 * `${across.end}`.length, (index, x) =>
      context.fillText(index, x, down.from - 9 * unit),
    );
    context.textAlign = "right";
    label(down, 15, (index, y) => context.fillText(index, across.from - 5 * unit, y));
  }
}

/** One line of pixels through a row of cells. A cell begins at its edge, and is seen from its start. */
function copyLine(out, to, sprites, from, edges, starts) {
  for (let column = 0; column < sprites.length; column++) {
    const pixels = sprites[column];
    const shift = from - edges[column];
    for (let x = starts[column], end = starts[column + 1]; x < end; x++) out[to + x] = pixels[shift + x];
  }
}
