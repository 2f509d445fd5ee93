// The card of templates/includes/race.html.

import { page, robotUrl } from "./page.js";
import { onView } from "./view.js";

const root = document.getElementById("race");

/**
 * `follow(who, show)` is called with each choice of who races, and shows that line-up of reading/races.py.
 * `replayOf(entrant)` is for a page that holds the replays itself.
 */
export async function mountRace(follow, replayOf = () => undefined) {
  if (!root) return;
  const { createRace } = await import(`${page.scripts}race.js`);
  const showRace = createRace(root);
  const placed = (entrant) => ({ ...entrant, address: robotUrl(entrant), replay: replayOf(entrant) });
  const show = (lineUp) => showRace({ ...lineUp, entrants: lineUp.entrants.map(placed) });
  onView(["race"], ({ race }) => {
    showRace();
    follow(race, show);
  });
}
