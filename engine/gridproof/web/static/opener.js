// Opening what comes from outside in the view that it is for, and the dialog in which it is chosen or mended.

import { settings } from "./api.js";
import { alarm, element, partsOf } from "./dom.js";
import { inputOf, pasted, readFile } from "./input.js";

const dialog = partsOf(document.getElementById("opener"));

/** Set by the page: `turnTo(kind)` shows the view for a kind of board, and returns it. */
export const views = { turnTo: null };

let turn = 0;

/**
 * A view has a `kind`, and `take(input, entry)`. The one that takes the input is shown. If the input is one
 * board that cannot be read, this throws, and the page stays as it is.
 */
async function open(view, files, options) {
  const [mine, { root }] = [++turn, view.parts];
  root.classList.add("reading");
  try {
    const input = await inputOf(files, options);
    const [first] = input.files;
    let { kind } = view;
    let entry = await readFile(first, 0, kind, input.options);
    if (entry.fits && mine === turn) {
      [kind, first.boards] = [entry.fits, undefined];
      entry = await readFile(first, 0, kind, input.options);
    }
    if (mine !== turn) return;
    const leafs = kind === "position" || kind === "regions";
    const alone = !leafs || (input.files.length === 1 && first.boards === 1);
    if (entry.status !== "ok" && alone) throw Object.assign(new Error(entry.message), { stale: first.stale });
    if (!leafs && input.files.length > 1) entry.name += `, the first of ${input.files.length} files`;
    dialog.root.close();
    view = await views.turnTo(kind);
    view.take({ ...input, alone }, entry);
    view.board.focus();
  } finally {
    root.classList.remove("reading");
  }
}

/** What cannot be read goes to the dialog, where it can be mended, or its format named. */
export const openText = (view, text) => open(view, pasted(text)).catch((error) => offer(view, error, text));

export const openFiles = (view, files) => open(view, files).catch((error) => offer(view, error, "", files));

/** It returns the error, if there is one. */
export async function openLink(view, fragment) {
  try {
    const input = await inputOf(pasted(`#${fragment}`), { format: "link" });
    const entry = await readFile(input.files[0], 0, view.kind, input.options);
    if (entry.status !== "ok") return new Error(entry.message);
    view.load(entry, {}, input.trust);
  } catch (error) {
    return error;
  }
}

export function offer(view, error = null, text = "", files = []) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  dialog.files.files = transfer.files;
  dialog.text.value = text;
  dialog.symbols.value = "";
  dialog.reading.hidden = !settings.formats[view.kind].length;
  dialog.symbols.parentElement.hidden = view.kind !== "position";
  const formats = settings.formats[view.kind].map((name) => element("option", {}, name));
  dialog.format.replaceChildren(element("option", { value: "" }, "detect"), ...formats);
  alarm(dialog.alert, error?.message);
  const submit = (event) => {
    event.preventDefault();
    const chosen = dialog.files.files.length ? [...dialog.files.files] : pasted(dialog.text.value);
    open(view, chosen, { format: dialog.format.value, symbols: dialog.symbols.value }).catch((refusal) => {
      if (refusal.stale) dialog.files.value = "";
      alarm(dialog.alert, refusal.message);
    });
  };
  dialog.root.onsubmit = dialog.files.onchange = submit;
  dialog.root.oninput = ({ target }) => {
    if (target === dialog.text) dialog.files.value = "";
    alarm(dialog.alert, null);
  };
  dialog.files.onclick = () => {
    dialog.files.value = ""; // or choosing the same file again would be no change
  };
  dialog.cancel.onclick = () => dialog.root.close();
  if (!dialog.root.open) dialog.root.showModal();
}
