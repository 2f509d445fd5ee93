// The body as a list, for the keyboard and for screen readers.

import { html } from "../../dom.js";
import { childrenOf, isFree, keyOf, nearest, spotName } from "./spots.js";

const MOVES = {
  ArrowDown: (spots, spot) => spots[spots.indexOf(spot) + 1],
  ArrowUp: (spots, spot) => spots[spots.indexOf(spot) - 1],
  ArrowRight: (spots, spot) => childrenOf(spots, spot)[0],
  ArrowLeft: (spots, spot) => nearest(spots, spot.path.slice(0, -1)),
  Home: (spots) => spots[0],
  End: (spots) => spots.at(-1),
};

/** `onMove` gets a function from the spots and the cursor's one to the next. */
export function createOutline(list, { onMove, onChoose }) {
  const idOf = (spot) => `spot-${keyOf(spot.path)}`;

  list.addEventListener("keydown", (event) => {
    if (!MOVES[event.key] || event.altKey) return;
    event.preventDefault();
    onMove(MOVES[event.key]);
  });

  function item(spot) {
    const attributes = {
      id: idOf(spot),
      role: "treeitem",
      "aria-level": spot.path.length + 1,
      "aria-selected": "false",
      "data-kind": spot.kind,
      class: isFree(spot) ? "muted" : spot.overlaps && "invalid",
      style: `--depth: ${spot.path.length}`,
      onclick: () => onChoose(spot),
    };
    return html("li", attributes, spotName(spot));
  }

  return {
    show: (spots) => list.replaceChildren(...spots.map(item)),

    select(spot) {
      const chosen = document.getElementById(idOf(spot));
      list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
      chosen.ariaSelected = "true";
      list.setAttribute("aria-activedescendant", chosen.id);
      // Not `scrollIntoView`, which would move the page too.
      const { offsetTop, offsetHeight } = chosen;
      list.scrollTop = Math.min(Math.max(list.scrollTop, offsetTop + 2 * offsetHeight - list.clientHeight), offsetTop - offsetHeight);
    },
  };
}
