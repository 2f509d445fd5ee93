// Building a walker: the cursor, the pieces, and what buttons and keys do at the cursor.

import { html } from "../../dom.js";
import { Bench } from "./bench.js";
import { showMeasures } from "./measures.js";
import { createOutline } from "./outline.js";
import { childrenOf, isFree, nearest, spotName } from "./spots.js";

const PIECE_KEYS = { leg: "L", brick: "B", hinge: "H", sideways: "S", sensor: "T" };
const isLimb = (spot) => !isFree(spot) && spot.path.length > 0;
const ACTIONS = {
  turn: { label: "Turn", key: "R", fits: isLimb },
  swivel: { label: "Swap axis", key: "X", fits: ({ kind }) => kind === "hinge" || kind === "sideways" },
  mirror: { label: "Mirror", key: "M", fits: isLimb },
  remove: { label: "Remove", key: "Delete", fits: isLimb },
};
const HINT = "Choose a piece, then a + on the body. Drag to look around.";

const element = (id) => document.getElementById(id);
const shortcut = (label, key) => ({ title: `${label} (${key})`, "aria-keyshortcuts": key });

export function mountEditor(session, { say, trial }) {
  const view = () => session.design.view;
  const edit = (asked) => session.change({ edit: { at: cursor.path, ...asked } });
  let [cursor] = view().spots;
  let piece = view().pieces[0].name;

  // A click names its spot, but a key means wherever the steps before it leave the cursor.
  const goTo = ({ path }) => session.inTurn(() => select(nearest(view().spots, path), true));
  const addAt = ({ path }, chosen = piece) => session.inTurn(() => edit({ action: "add", at: path, piece: chosen }));
  const travel = (way) => session.inTurn(() => session.travel(way, cursor.path));
  const act = (action) =>
    session.inTurn(() => {
      if (isFree(cursor)) throw new Error("Select a module first.");
      return edit({ action });
    });
  const addAtCursor = (chosen) =>
    session.inTurn(() => {
      const slot = [cursor, ...childrenOf(view().spots, cursor)].find(isFree);
      if (!slot) throw new Error("This module has no free slot.");
      return edit({ action: "add", at: slot.path, piece: chosen });
    });

  const bench = new Bench(element("bench"), { onChoose: (spot) => (isFree(spot) ? addAt(spot) : goTo(spot)) });
  const outline = createOutline(element("outline"), {
    onChoose: goTo,
    onMove: (move) => session.inTurn(() => select(move(view().spots, cursor) ?? cursor)),
  });

  function select(spot, isSaid = false) {
    cursor = spot;
    bench.select(spot);
    outline.select(spot);
    for (const button of element("limb").children) button.ariaDisabled = !ACTIONS[button.value].fits(spot);
    if (isSaid) say(`Selected: ${spotName(spot)}.`);
  }

  function choose(name) {
    piece = name;
    element("pieces").querySelector(`[value=${name}]`).checked = true;
    bench.offer(name);
  }

  function show(isChanged) {
    const { spots, pieces, kit, words, warning } = view();
    bench.show(view());
    outline.show(spots);
    select(nearest(spots, view().cursor ?? cursor.path));
    showMeasures(element("measures"), view());
    for (const { name, fits } of pieces) element("pieces").querySelector(`[value=${name}]`).disabled = !fits;
    choose(pieces.find(({ name }) => name === piece).fits ? piece : pieces[0].name);
    for (const way of ["undo", "redo"]) element(way).ariaDisabled = !session.history.next(way);
    element("kit").value = kit;
    if (isChanged || words) say([words, warning].filter(Boolean).join(" ") || HINT, Boolean(warning));
  }

  function commandOf({ key, ctrlKey, metaKey, shiftKey, altKey, target }) {
    const pressed = key === "Backspace" ? "Delete" : key.replace(/^.$/, (letter) => letter.toUpperCase());
    if (altKey || target.matches("select, input:not([type=radio])")) return;
    if (ctrlKey || metaKey) return { Z: () => travel(shiftKey ? "redo" : "undo"), Y: () => travel("redo") }[pressed];
    if (!target.closest(".design") && target !== document.body) return;
    const name = Object.keys(PIECE_KEYS).find((each) => PIECE_KEYS[each] === pressed);
    const action = Object.keys(ACTIONS).find((each) => ACTIONS[each].key === pressed);
    if (name) return () => addAtCursor(name);
    if (action) return () => act(action);
    if (key === "Enter" && target.matches("#outline, #bench canvas")) return () => addAtCursor(piece);
    return { P: trial.toggle, Escape: trial.stop }[pressed];
  }

  addEventListener("keydown", (event) => {
    const command = commandOf(event);
    if (!command) return;
    event.preventDefault();
    if (!(event.repeat && session.isBusy)) command(); // a held key must not run on after it is let go
  });

  for (const { name, label } of view().pieces) {
    const onclick = () => {
      choose(name);
      trial.stop();
    };
    const radio = html("input", { type: "radio", name: "piece", value: name, onclick });
    element("pieces").append(html("label", { "data-kind": name, title: `${label} (${PIECE_KEYS[name]})` }, radio, label));
  }
  for (const [value, { label, key }] of Object.entries(ACTIONS)) {
    element("limb").append(html("button", { type: "button", class: "quiet", value, ...shortcut(label, key), onclick: () => act(value) }, label));
  }
  for (const way of ["undo", "redo"]) element(way).addEventListener("click", () => travel(way));
  element("kit").append(...Object.entries(view().kits).map(([value, title]) => html("option", { value }, `${title} kit`)));
  element("kit").addEventListener("change", ({ target: { value } }) => session.inTurn(() => edit({ action: "kit", kit: value })));
  session.addEventListener("change", ({ detail }) => show(detail.isChanged));
  session.addEventListener("refusal", () => {
    element("kit").value = view().kit;
  });
  show(true);
}
