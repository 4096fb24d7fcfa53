// Requests to the server.

import { alarm } from "./dom.js";

export const settings = await (await fetch("static/settings.json")).json();

const OVERTAKEN_MS = 400;
const KNOCK_MS = 1500;

export class Unreachable extends Error {
  message = "the server does not answer. Is gridproof serve still running?";
}

/** Whether the server has failed to answer. Once it answers again, the window gets the event "back". */
let away = false;

async function knock() {
  away = true;
  do await new Promise((done) => setTimeout(done, KNOCK_MS));
  while (!(await fetch("static/icon.svg", { cache: "no-store" }).catch(() => null)));
  away = false;
  dispatchEvent(new Event("back"));
}

/** Show an error. If the server was away, the message goes when it is back. */
export function report(place, error, retry) {
  alarm(place, error.message, retry);
  const shown = place.firstChild;
  if (error instanceof Unreachable)
    addEventListener("back", () => place.firstChild === shown && alarm(place, null), { once: true });
}

/** The bytes of the answer. A Blob is sent as it is, and anything else as JSON. */
export async function send(route, body, signal) {
  const raw = body instanceof Blob;
  const headers = { "Content-Type": raw ? "application/octet-stream" : "application/json" };
  let response, answer;
  try {
    response = await fetch(`api/${route}`, {
      method: "POST",
      headers,
      body: raw ? body : JSON.stringify(body),
      signal,
    });
    answer = await response.arrayBuffer();
  } catch (error) {
    if (signal?.aborted) throw error;
    if (!away) knock();
    throw new Unreachable();
  }
  if (response.ok) return answer;
  const refusal = await parsed(answer).catch(() => ({}));
  const error = new Error(refusal.message ?? `the server failed, with status ${response.status}`);
  throw Object.assign(error, { lasting: response.status < 500 }); // the same request would be refused again
}

export const textOf = (bytes) => new TextDecoder().decode(bytes);
const parsed = async (bytes) => JSON.parse(textOf(bytes));

export const ask = async (route, body, signal) => parsed(await send(route, body, signal));

/**
 * Questions of which only the newest counts: no answer to an older one is ever delivered.
 *
 * One request is under way at a time. An outdated one gets a moment to end before it is aborted, since
 * aborting costs the server a worker, and fast typing would use them all up.
 */
export class Latest {
  #wanted = null;
  #running = null;

  ask(request, answered, failed) {
    this.drop();
    this.#wanted = { request, answered, failed };
    if (!this.#running) this.#run();
  }

  drop() {
    this.#wanted = null;
    const running = this.#running;
    if (running) running.timer ??= setTimeout(() => running.abort(), running.due - performance.now());
  }

  async #run() {
    const question = this.#wanted;
    const running = (this.#running = Object.assign(new AbortController(), {
      due: performance.now() + OVERTAKEN_MS,
    }));
    const deliver = await question.request(running.signal).then(
      (answer) => () => question.answered(answer),
      (error) => () => question.failed(error),
    );
    clearTimeout(running.timer);
    this.#running = null;
    if (this.#wanted === question) {
      this.#wanted = null;
      deliver();
    } else if (this.#wanted) {
      this.#run();
    }
  }
}
