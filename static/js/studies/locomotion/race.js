// Walkers side by side, on one clock and at one scale. The page needs locomotion.css and race.css.

import { html } from "../../dom.js";
import { watchSight } from "../../sight.js";

/**
 * Returns `show(lineUp)`, where a line-up is `{title, note, entrants}` and an entrant is:
 *
 * - `label`, and a hex `colour`;
 * - `address`, that of the robot's page, where its replay is asked for;
 * - `replay`, if it is at hand instead, or null if there is none to be had;
 * - `artefact`, the trust check's reason, if it failed.
 *
 * A line-up of the same title waits for the race under way to end. Another replaces it at once, and
 * none at all says "Loading…". Nothing is fetched or drawn while the element is out of sight.
 */
export function createRace(element) {
  const placeholder = html("p", { class: "placeholder race-track" }, html("span", { "aria-busy": "true" }, "Loading…"));
  element.classList.add("race");
  element.replaceChildren(placeholder);
  let view;
  let unshown = null;
  let inSight = false;

  async function catchUp() {
    if (!inSight || !unshown) return;
    const { lineUp } = unshown;
    unshown = null;
    view ??= import("./race/view.js").then(({ createRaceView }) => createRaceView(placeholder));
    try {
      (await view).show(lineUp);
    } catch (error) {
      placeholder.replaceChildren(error.message);
    }
  }

  watchSight(element, (isSeen) => {
    inSight = isSeen;
    catchUp();
  });

  return function show(lineUp) {
    if (lineUp?.entrants.length) element.style.setProperty("--lanes", lineUp.entrants.length);
    unshown = { lineUp };
    catchUp();
  };
}
