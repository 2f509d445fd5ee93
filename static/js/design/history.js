// Undo and redo, as whole documents. They outlive a reload and a new sign-in, but not the tab.

const MOST_STEPS = 100;
const KEY = "design history";

export class History {
  #steps = { undo: [], redo: [] };

  constructor(id) {
    const kept = JSON.parse(sessionStorage.getItem(KEY));
    if (id && kept?.id === id) this.#steps = kept.steps;
  }

  next = (way) => this.#steps[way].at(-1);

  add(document) {
    this.#steps = { undo: [...this.#steps.undo, document].slice(-MOST_STEPS), redo: [] };
  }

  go(way, present) {
    this.#steps[way].pop();
    this.#steps[way === "undo" ? "redo" : "undo"].push(present);
  }

  keepAs(id) {
    try {
      sessionStorage.setItem(KEY, JSON.stringify({ id, steps: this.#steps }));
    } catch {
      sessionStorage.removeItem(KEY); // it is full, and an outdated history would mislead
    }
  }
}
