// A spot is a module or a free slot. Its `path` is the slots that lead to it from the core.

import { KINDS } from "../../studies/locomotion/words.js";

export const isFree = (spot) => !spot.kind;
export const keyOf = (path) => path.join("");
export const isWithin = (spot, root) => keyOf(spot.path).startsWith(keyOf(root.path));
export const childrenOf = (spots, parent) =>
  spots.filter((spot) => spot.path.length === parent.path.length + 1 && isWithin(spot, parent));

/** The spot at a path, or the last one on the way there. */
export const nearest = (spots, path) => spots.findLast((spot) => isWithin({ path }, spot));

export function spotName(spot) {
  if (!spot.path.length) return KINDS.core;
  return `${isFree(spot) ? "Free slot" : KINDS[spot.kind]}, ${spot.side}${spot.overlaps ? ", overlaps" : ""}`;
}
