// Files and texts from outside, as boards that are numbered through all of them. The server reads them all.

import { ask, settings } from "./api.js";

const LONGEST_LINK = 200_000; // bytes

export const pasted = (text) => [new File([text], "pasted text")];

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

/** A copy of a file, since a browser cannot read one again once it has changed; or why there is none. */
async function copied(file) {
  const { name } = file;
  if (file.size > settings.most_bytes)
    return {
      name,
      fault: `the page takes files of up to ${settings.most_bytes / 1e6} MB, and ${name} is larger`,
    };
  try {
    return { name, content: new Blob([await file.arrayBuffer()]) };
  } catch {
    return { name, fault: `${name} has changed or moved since it was chosen; choose it again`, stale: true };
  }
}

/** `options` are for the reader. The result is plain data, which can be stored. A link has its own `trust`. */
export async function inputOf(chosen, options = {}) {
  if (!chosen.length) throw new Error("there are no files");
  const files = [];
  for (const file of chosen) files.push(await copied(file));
  const link =
    files.length === 1 && files[0].content?.size < LONGEST_LINK ? await files[0].content.text() : "";
  const trust = /#position.*flags(=|%3D)trust/i.test(link) && "linked";
  return { files, options, trust: /#position(=|%3D)/i.test(link) ? trust : undefined };
}

/** One board of a file, which learns how many `boards` it has. A file that cannot be read is one bad board. */
export async function readFile(file, index, kind, options) {
  const { name, fault, content } = file;
  const count = file.boards ? "" : "yes";
  const entry = fault
    ? { status: "error", message: fault, name, notes: [], boards: 1 }
    : await ask(`read?${new URLSearchParams({ kind, name, index, count, ...options })}`, content);
  file.boards ??= entry.boards;
  return entry.box ? { ...entry, content } : entry;
}

/** The board with this number, or the last one if there are fewer; and the number of that. */
export async function readBoard({ files, options }, number, kind) {
  let index = number;
  for (const file of files) {
    if (!file.boards) await readFile(file, 0, kind, options);
    const last = file.boards - 1;
    if (index <= last || file === files.at(-1))
      return [await readFile(file, Math.min(index, last), kind, options), number - Math.max(index - last, 0)];
    index -= file.boards;
  }
}
