// What outlives a reload of this tab. A browser may refuse to keep any of it.

const KEPT_VERSION = 1;
const FILES_MS = 24 * 3600 * 1000;

const result = (request) =>
  new Promise((done, fail) =>
    Object.assign(request, { onsuccess: () => done(request.result), onerror: fail }),
  );

async function withStore(use) {
  const opening = indexedDB.open("gridproof", KEPT_VERSION);
  opening.onupgradeneeded = () => opening.result.createObjectStore("batches");
  const database = await result(opening);
  try {
    const transaction = database.transaction("batches", "readwrite");
    const request = use(transaction.objectStore("batches"));
    transaction.commit(); // now, since a reload would undo it
    return await result(request);
  } finally {
    database.close();
  }
}

/** What is large: pictures, and batches. A key is a time, or a list that starts with one. Old ones are dropped. */
export const shelf = {
  get: (key) => withStore((store) => store.get(key)).catch(() => undefined),
  set: (key, value) =>
    withStore((store) => {
      const old = [key].flat()[0] - FILES_MS;
      store.delete(IDBKeyRange.upperBound(old));
      store.delete(IDBKeyRange.bound([0], [old]));
      return store.put(value, key);
    }).catch(() => undefined),
};

const opened = Date.now() + Math.random(); // tells this page's keys from those of other tabs
const restored = new Map();

try {
  for (const [name, text] of Object.entries(sessionStorage)) {
    const stored = text.startsWith("{") ? JSON.parse(text) : {};
    if (stored.version === KEPT_VERSION)
      restored.set(name, stored.shelved ? await shelf.get(stored.shelved) : stored);
  }
} catch {
  /* then nothing was kept */
}

/** Objects by name. `get` gives what was set last before the reload, and never an earlier one. */
export const kept = {
  get: (name) => restored.get(name),
  set(name, value) {
    const put = (fields) => {
      try {
        sessionStorage.removeItem(name);
        sessionStorage.setItem(name, JSON.stringify({ version: KEPT_VERSION, ...fields }));
        return true;
      } catch {
        return false;
      }
    };
    if (!put(value) && put({ shelved: [opened, name] })) shelf.set([opened, name], value);
  },
};
