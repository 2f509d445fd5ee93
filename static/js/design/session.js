// The design that is open. Steps wait their turn, so each sees what the one before it made.

import { post } from "../ask.js";
import { page } from "../page.js";
import { History } from "./history.js";

const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Session extends EventTarget {
  design = page.design;
  history = new History(page.design.id);
  #turns = Promise.resolve();
  #waiting = 0;
  #otherTabs = new BroadcastChannel("designs");

  constructor() {
    super();
    this.#otherTabs.onmessage = ({ data }) =>
      this.inTurn(() => {
        if (data.id !== this.design.id || data.revision < this.design.revision) return;
        this.#remember(data);
        this.#become({ ...data, view: { ...data.view, cursor: null, words: "Changed in another tab." } });
      });
  }

  get isBusy() {
    return this.#waiting > 0;
  }

  /** Run a step after those before it. One that fails is reported, and holds up nothing. */
  inTurn(step) {
    this.#waiting++;
    this.#tell("busy");
    this.#turns = this.#turns
      .then(step)
      .catch((error) => this.#tell("refusal", error))
      .finally(() => {
        this.#waiting--;
        this.#tell("busy");
      });
    return this.#turns;
  }

  // The rest are for use within a turn.

  /** `changes` may hold an `edit`, a `name` or a whole `document`. With none, it only saves. */
  async change(changes = {}) {
    const after = await this.#send(changes);
    this.#remember(after);
    this.#become(after);
  }

  /** What the server holds is then what the page shows, whatever was done elsewhere. */
  async saved() {
    await this.change();
    return this.design;
  }

  /** `way` is "undo" or "redo". */
  async travel(way, cursor) {
    const target = this.history.next(way);
    if (!target) return;
    const after = await this.#send({ document: target, edit: { at: cursor } });
    this.history.go(way, this.design.document);
    this.#become({ ...after, view: { ...after.view, words: way === "undo" ? "Undone." : "Redone." } });
  }

  /** As a new design, which leaves the present one as it is. */
  async open({ name, document }) {
    const opened = await post(`${page.base}change`, { name, document });
    this.history = new History(opened.id);
    this.#become(opened);
  }

  async #send(changes) {
    const { id, revision, name, document } = this.design;
    const sent = { id, revision, name, document, is_renamed: "name" in changes, ...changes };
    const after = await post(`${page.base}change`, sent);
    this.#otherTabs.postMessage(after);
    if (id && after.id !== id) this.#tell("fork");
    return after;
  }

  #remember(after) {
    if (!isSame(after.document, this.design.document)) this.history.add(this.design.document);
  }

  #become(design) {
    const isChanged = !isSame(design.document, this.design.document);
    this.design = design;
    this.history.keepAs(design.id);
    this.#tell("change", { isChanged });
  }

  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
