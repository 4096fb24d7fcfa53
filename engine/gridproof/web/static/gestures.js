// The mouse and fingers on a board: clicks, strokes, drags, the wheel and pinches.
//
// A click can lose a game, so a finger clicks only by a clear tap: short, still, and not the second of two.

import { clamp, LEGIBLE } from "./camera.js";

const SLOP = { mouse: 5, pen: 8, touch: 10 }; // pixels that a click may wander
const DRAG = { mouse: 5, pen: 12, touch: 18 }; // and from how many on a press is a drag
const TAP_MS = 350; // a longer touch is no tap
const LONG_MS = 500; // a touch this long is a right click
const DOUBLE = { ms: 450, pixels: 40 }; // from the end of one click to the start of its double
const LEAST_AIMED = { mouse: 9, pen: 9, touch: 18 }; // a click on a smaller cell only zooms in

/**
 * `actions` has `click(cell)`, `other(cell)` for the right button, and `paints()`. A view that paints also has
 * `stroke(cells, first)`, and `unstroke()` for a stroke that turns out to be the start of a pinch.
 */
export function listen(canvas, board, actions) {
  const { camera } = board;
  const pointers = new Map();
  let press = null;
  let device = "mouse";
  /** The last press, with the time of its `end`, if it was a click. */
  let last = null;

  const place = (event) => {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const aimed = () => camera.scale >= LEAST_AIMED[device];
  const view = () => String([camera.x, camera.y, camera.scale]);
  const paint = (cell) => {
    if (!cell || (press.painted && String(press.painted) === String(cell))) return;
    board.moveTo(cell, false);
    actions.stroke(between(press.painted ?? cell, cell), !press.painted);
    press.painted = cell;
  };

  /** The second half of a double click would hit what the first has moved there, or has just opened. */
  const doubles = (start, time) =>
    last &&
    time - last.end < DOUBLE.ms &&
    distance(start, last.start) < DOUBLE.pixels &&
    (last.view !== view() || (device !== "mouse" && distance(start, last.start) < SLOP[device] * 1.5));

  const other = (cell) => {
    press = null;
    pointers.clear();
    if (!cell || !aimed()) return;
    board.moveTo(cell, false);
    actions.other(cell);
  };

  canvas.addEventListener("pointerdown", (event) => {
    device = event.pointerType in SLOP ? event.pointerType : "mouse";
    // A finger moves the focus only after its tap, and a field that is left then could undo the tap.
    if (document.activeElement.matches("input")) document.activeElement.blur();
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    if (press?.painted) actions.unstroke();
    const main = event.button === 0 && !(event.ctrlKey && /Mac/.test(navigator.platform));
    const paints = main && !event.shiftKey && actions.paints() && aimed();
    const [start, time] = [place(event), event.timeStamp];
    const double = doubles(start, time);
    const dismisses = document.querySelector(":popover-open, .menu[open]"); // then it only closes that
    const aim = {
      cell: double || dismisses ? null : camera.cellAt(...start),
      view: double ? last.view : view(),
    };
    const mine = (press = pointers.size > 1 ? null : { ...aim, start, time, main, paints, wander: 0 });
    last = null;
    if (mine && device === "touch")
      setTimeout(() => press === mine && !mine.moved && other(mine.cell), LONG_MS);
    if (event.button === 1) event.preventDefault();
  });

  canvas.addEventListener("pointermove", (event) => {
    const [now, before] = [place(event), pointers.get(event.pointerId)];
    if (!before) return board.hover(camera.cellAt(...now));
    if (press) press.wander = Math.max(press.wander, distance(now, press.start));
    if (press?.wander < DRAG[device]) return;
    pointers.set(event.pointerId, now);
    if (press?.paints) {
      if (!press.moved) paint(press.cell);
      paint(camera.cellAt(...now));
    } else {
      const second = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
      const fingers = second ? 2 : 1;
      if (second) {
        const middle = before.map((at, axis) => (at + second[axis]) / 2);
        camera.zoom(distance(now, second) / Math.max(1, distance(before, second)), ...middle);
      }
      camera.pan((now[0] - before[0]) / fingers, (now[1] - before[1]) / fingers);
      board.redraw();
    }
    if (press) press.moved = true;
  });

  canvas.addEventListener("pointerup", (event) => {
    if (!press?.main) return;
    const stayed = press.view === view() && String(camera.cellAt(...place(event))) === String(press.cell);
    const clicked =
      device === "mouse"
        ? !press.moved || (stayed && !press.paints)
        : press.wander < SLOP[device] && event.timeStamp - press.time < TAP_MS;
    const cell = clicked && press.cell;
    if (clicked) last = { ...press, end: event.timeStamp };
    if (cell && press.paints) {
      paint(cell);
    } else if (cell && aimed()) {
      board.moveTo(cell, false);
      actions.click(cell);
    } else if (cell) {
      camera.zoom(LEGIBLE / camera.scale, ...press.start);
      board.moveTo(cell);
    }
  });

  canvas.addEventListener("lostpointercapture", (event) => {
    pointers.delete(event.pointerId);
    press = null;
  });

  canvas.addEventListener("pointerleave", () => board.hover(null));

  // Only some browsers send this for a long touch. The menu key names no cell, and means the cursor's.
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    if (device !== "touch")
      other(event.button === -1 && !press ? board.cursor : camera.cellAt(...place(event)));
    else if (press && !press.moved) other(press.cell);
  });

  canvas.addEventListener(
    "wheel",
    (event) => {
      const scrolls = document.documentElement.scrollHeight > innerHeight;
      if (scrolls && !event.ctrlKey) return; // then the wheel is for the page
      event.preventDefault();
      const pixels = event.deltaMode ? 30 : 1;
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) camera.pan(-event.deltaX * pixels, 0);
      else
        camera.zoom(
          2 ** clamp((-event.deltaY * pixels) / (event.ctrlKey ? 80 : 300), -0.5, 0.5),
          ...place(event),
        );
      board.redraw();
    },
    { passive: false },
  );
}

const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);

/** The cells from one to the other, each sharing a side with the last, so that a quick stroke has no gaps. */
function between([row, column], [lastRow, lastColumn]) {
  const cells = [[row, column]];
  const [down, across] = [Math.abs(lastRow - row), Math.abs(lastColumn - column)];
  for (let i = 0, j = 0; i < down || j < across; cells.push([row, column])) {
    if ((2 * i + 1) * across < (2 * j + 1) * down) [row, i] = [row + Math.sign(lastRow - row), i + 1];
    else [column, j] = [column + Math.sign(lastColumn - column), j + 1];
  }
  return cells;
}
