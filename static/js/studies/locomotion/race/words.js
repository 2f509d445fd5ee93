// What a race says of its runners, and of how far they can be compared.

import { decimal, groundText } from "../words.js";

const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });

export const placeText = (place) => (place ? `${place}${ENDINGS[ordinals.select(place)]}` : "artefact");
export const distanceText = (metres) => `${decimal(metres, Math.abs(metres) < 9.995 ? 2 : 1)} m`;
const secondsText = (seconds) => `${Number(seconds.toFixed(1))} s`;

const differ = (runners, read) => new Set(runners.map(read)).size > 1;
const lengthsDiffer = (runners) => differ(runners, ({ duration }) => secondsText(duration));
const groundsDiffer = (runners) => differ(runners, ({ replay }) => JSON.stringify(replay.terrain));
const seeksDistance = ({ replay }) => replay.fitness === replay.speed;

function groundOf({ replay: { terrain }, heading }) {
  if (!terrain.slope) return groundText(terrain) || "flat ground";
  const climb = Math.sign(terrain.slope) * Math.sin(heading); // the ground rises toward +y
  const way = Math.abs(climb) < 0.5 ? "across" : climb > 0 ? "up" : "down";
  return `${way} a ${groundText(terrain)}`;
}

/** For each runner, what sets its trial apart from the others'. */
export function particulars(runners) {
  const [byGround, byLength] = [groundsDiffer(runners), lengthsDiffer(runners)];
  return runners.map((runner) =>
    [
      (byGround || runner.replay.terrain.slope) && groundOf(runner),
      byLength && secondsText(runner.duration),
      !seeksDistance(runner) && runner.replay.fitness !== null && `fitness ${decimal(runner.replay.fitness)}`,
    ]
      .filter(Boolean)
      .join(" · "),
  );
}

/** What a spectator must know, in sentences. */
export function caveats(runners) {
  return [
    "Each robot is turned so that its net path runs down its lane.",
    groundsDiffer(runners) && "Each lane is a strip of the ground that its robot walked on.",
    runners.some(({ replay }) => replay.terrain.slope) && "Slopes are drawn level.",
    lengthsDiffer(runners) && "A robot stops when its own trial ends, so places go by average speed.",
    !runners.every(seeksDistance) && "Where a fitness is given, the robot was not selected for distance alone.",
    runners.some(({ entrant }) => entrant.artefact) && "An artefact failed the trust check, and takes no place.",
  ].filter(Boolean);
}
