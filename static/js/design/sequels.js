// Experiments from the design: the buttons that launch them, and how they are getting on.

import { fetchJson, post } from "../ask.js";
import { html } from "../dom.js";

const POLL_MS = 1000;

/** `adopt(kind, document)` brings a champion back to the design. */
export function mountSequels(session, adopt) {
  const [offers, list] = ["offers", "sequels"].map((id) => document.getElementById(id));
  const address = () => `${session.design.url}experiments`;
  const rows = new Map(); // by address; each stays while it is updated, so that a click is never lost
  let listed;
  let timer;

  async function launch(kind) {
    await session.saved();
    const data = new FormData();
    data.append("kind", kind);
    show(await post(address(), data));
  }

  function createRow({ name, url, kind }) {
    const [progress, state] = [html("progress", { "aria-label": "Progress" }), html("small")];
    const button = html("button", { type: "button", class: "quiet" }, kind === "learn" ? "Use this gait" : "Use this robot");
    const item = html("li", {}, html("a", { href: url, title: name }, name), progress, html("div", { class: "row" }, state, button));
    function update({ status, is_active, progress: value, champion }) {
      Object.assign(progress, { value, hidden: !is_active });
      button.hidden = !champion;
      button.onclick = () => adopt(kind, champion.document);
      state.replaceChildren(html("span", { class: "badge", "data-status": status }, status), " ", champion?.headline ?? "");
      if (champion?.artefact) state.append(" ", html("span", { class: "badge", "data-verdict": "artefact", title: champion.artefact }, "artefact"));
    }
    return { item, update };
  }

  function show({ sequels }) {
    for (const sequel of sequels) {
      if (!rows.has(sequel.url)) rows.set(sequel.url, createRow(sequel));
      rows.get(sequel.url).update(sequel);
    }
    const items = sequels.map(({ url }) => rows.get(url).item);
    if (items.length !== list.children.length || items[0] !== list.firstChild) list.replaceChildren(...items);
    if (sequels.some(({ is_active }) => is_active)) lookSoon();
  }

  function lookSoon(delay = POLL_MS) {
    clearTimeout(timer);
    timer = setTimeout(() => fetchJson(address()).then(show, () => lookSoon(10 * POLL_MS)), delay);
  }

  function showOffers() {
    const { id, sequels } = session.design;
    for (const [index, { kind, label, summary, obstacle }] of sequels.entries()) {
      const onclick = ({ detail }) => detail > 1 || session.inTurn(() => launch(kind));
      if (!offers.children[index]) offers.append(html("div", {}, html("button", { type: "button", class: "quiet", onclick }, label), html("small")));
      const [button, help] = offers.children[index].children;
      button.ariaDisabled = Boolean(obstacle);
      help.textContent = summary;
    }
    if (id && id !== listed) lookSoon(0);
    listed = id;
  }

  session.addEventListener("change", showOffers);
  showOffers();
}
