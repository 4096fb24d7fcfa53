// The page as a whole: its three views, its address, and what is pasted or dropped on it.

import { Analyse } from "./analyse.js";
import { chooser, kept } from "./dom.js";
import { Play } from "./play.js";
import { Regions } from "./regions.js";
import { filesOf } from "./source.js";

const analyse = new Analyse(document.getElementById("analyse"));
const regions = new Regions(document.getElementById("regions"));
const play = new Play(document.getElementById("play"), (rows, mines) => {
  analyse.parts.check.checked = true; // a player's flags may be wrong
  analyse.load(rows, mines);
  analyse.refresh();
  enter(analyse);
  analyse.board.focus();
});
const views = [analyse, play, regions];
const markTab = chooser([...document.querySelectorAll("[role=tab]")], "aria-selected", (index) => {
  const view = views[index];
  enter(view, view.state ? "" : kept.get(view.kind));
});
let current = null;

function keepAddress() {
  const fragment = current.fragment || (current === regions ? "regions" : "");
  history.replaceState(null, "", fragment ? `#${fragment}` : location.pathname);
}

/** Show a view, with the board of a link if there is one. */
async function enter(view, fragment = "") {
  if (current !== view) current?.leave?.();
  current = view;
  for (const each of views) each.parts.root.hidden = each !== view;
  markTab(views.indexOf(view));
  if (!fragment) keepAddress();
  await view.start(fragment);
}

function followAddress() {
  const fragment = location.hash.slice(1);
  const view = fragment === "play" ? play : fragment.startsWith("regions") ? regions : analyse;
  return enter(view, fragment.includes("=") ? fragment : "");
}

/** The editor for what comes from outside. A link names its own. */
async function receiver(text) {
  const named = { position: analyse, regions }[/#(position|regions)=/.exec(text)?.[1]];
  const editor = named ?? (current === regions ? regions : analyse);
  await enter(editor);
  return editor;
}

async function receive(event, transfer) {
  const text = transfer.getData("text/plain");
  const hasFiles = transfer.types.includes("Files") && !(text && event.type === "paste"); // a spreadsheet adds a picture
  if (!hasFiles && (typing(event) || !text.trim())) return;
  event.preventDefault();
  const files = hasFiles && (await filesOf(transfer));
  const { source, board } = await receiver(hasFiles ? "" : text);
  document.getElementById("opener").close();
  board.focus();
  await (files ? source.openFiles(files) : source.openText(text));
}

const typing = (event) => event.target.matches?.("textarea, input:not([type=checkbox], [type=file])");

for (const view of views) view.addEventListener("address", keepAddress);
addEventListener("hashchange", followAddress);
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
  if (event.defaultPrevented || typing(event) || document.querySelector("dialog[open]")) return;
  const key = (event.ctrlKey || event.metaKey) && !event.altKey ? event.key.toUpperCase() : "";
  if (key === "Z" || key === "Y") current.travel(key === "Y" || event.shiftKey ? 1 : -1);
  else if (key || !current.story?.key(event)) return;
  event.preventDefault();
});
await followAddress();
if (document.activeElement === document.body && matchMedia("(pointer: fine)").matches) current.board.focus();
