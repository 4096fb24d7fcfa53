// The page as a whole: its four views, its address, and what is pasted or dropped on it.

import { Analyse } from "./analyse.js";
import { chooser } from "./dom.js";
import { filesOf } from "./input.js";
import { openFiles, openText, views as opener } from "./opener.js";
import { Play } from "./play.js";
import { Review } from "./review.js";
import { Regions } from "./regions.js";

const analyse = new Analyse(document.getElementById("analyse"));
const regions = new Regions(document.getElementById("regions"));
const play = new Play(document.getElementById("play"), toAnalyse);
const review = new Review(document.getElementById("review"), toAnalyse);
const dialog = document.getElementById("opener");
const views = [analyse, play, review, regions];
const markTab = chooser([...document.querySelectorAll("[role=tab]")], "aria-selected", (index) =>
  turnTo(views[index]),
);
let current = null;

async function toAnalyse(rows, mines) {
  await turnTo(analyse);
  analyse.load({ rows, mines });
  analyse.board.focus();
}

function address() {
  const fragment = current.fragment || (current === regions ? "regions" : "");
  return fragment ? `#${fragment}` : location.pathname;
}

/** Show a view. `fragment` is as for `Editor.start`. */
function enter(view, fragment) {
  if (current !== view) current?.leave?.();
  current = view;
  for (const each of views) each.parts.root.hidden = each !== view;
  markTab(views.indexOf(view));
  return view.start(fragment);
}

async function turnTo(view) {
  if (view === current) return;
  await enter(view, null);
  history.pushState(null, "", address());
}

function followAddress() {
  const fragment = location.hash.slice(1);
  const named = new Map(Object.entries({ play, review, regions })).get(fragment);
  return enter(named ?? (fragment.startsWith("regions") ? regions : analyse), named ? null : fragment);
}

opener.turnTo = async (kind) => {
  const view = views.find((each) => each.kind === kind);
  await turnTo(view);
  return view;
};

/** A field keeps what is pasted into it, unless it is for a number and the text is none. */
async function receive(event, transfer) {
  const text = transfer.getData("text/plain");
  const hasFiles = transfer.types.includes("Files") && !(text && event.type === "paste"); // a spreadsheet adds a picture
  const forField = typing(event) && (event.target.type !== "number" || /^\s*[\d,]+\s*$/.test(text));
  if (!hasFiles && (forField || !text.trim())) return;
  event.preventDefault();
  await (hasFiles ? openFiles(current, await filesOf(transfer)) : openText(current, text));
}

const typing = (event) =>
  event.target.matches?.("textarea, input:not([type=checkbox], [type=file], [type=range])");

for (const view of views) view.addEventListener("address", () => history.replaceState(null, "", address()));
addEventListener("hashchange", followAddress);
// After a button is clicked with the mouse, the keys still go to the board.
document.addEventListener("click", (event) => {
  if (event.detail && event.target.closest("header button, main button") && !dialog.open)
    current.board.focus();
});
document.addEventListener("paste", (event) => receive(event, event.clipboardData));
document.addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  receive(event, event.dataTransfer);
});
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || typing(event) || dialog.open) return;
  const key = (event.ctrlKey || event.metaKey) && !event.altKey ? event.key.toUpperCase() : "";
  if (key === "Z" || key === "Y") current.travel(key === "Y" || event.shiftKey ? 1 : -1);
  else if (key || !current.pageKey(event)) return;
  event.preventDefault();
});
await followAddress();
if (document.activeElement === document.body && matchMedia("(pointer: fine)").matches) current.board.focus();
