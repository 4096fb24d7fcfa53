// States that can be undone and redone.

const MOST = 500;

export class History {
  #states;
  #at = 0;

  constructor(first) {
    this.#states = [first];
  }

  get now() {
    return this.#states[this.#at];
  }
  get canUndo() {
    return Boolean(this.#states[this.#at - 1]);
  }
  get canRedo() {
    return this.#at < this.#states.length - 1;
  }

  /** With `merge`, it is one change with the last, as the cells of a stroke are. */
  push(state, merge = false) {
    this.#states = [...this.#states.slice(0, this.#at + !merge), state].slice(-MOST);
    this.#at = this.#states.length - 1;
  }

  /** Forget the last change. */
  pop() {
    this.#states.length = this.#at--;
  }

  /** Go one back or forward, and say whether there was anything. */
  go(step) {
    if (!(step < 0 ? this.canUndo : this.canRedo)) return false;
    this.#at += step;
    return true;
  }
}
