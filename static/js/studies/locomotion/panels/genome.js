// The genome of an encoding that has no card of its own.

import { outline } from "../../../outline.js";
import { removeCard } from "./slots.js";

export function mountGenome({ slot, description: { genome } }) {
  if (genome === null) removeCard(slot("genome"));
  else slot("genome").append(outline(genome, "Genome"));
}
