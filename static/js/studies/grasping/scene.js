// A gripper in one environment, drawn flat. `description` comes from the study's `describe`.

import { html, svg } from "../../dom.js";

const ASPECT = 4 / 3;
const MARGIN = 0.4;
const BASE = { x: 0, y: 0 };
const PARTS = ["arm", "arm", "arm", "left-inner", "right-inner", "left-outer", "right-outer"];

/** Discs in reading order: the large above the small, each on its own side. */
export const DISC_ORDER = [1, 0, 3, 2];

const FAULTS = { low_score: "low score", not_settled: "not settled", crossed: "claws crossed" };

export const partOf = (segment) => PARTS[segment];

export const verdictOf = ({ faults }) => faults.map((fault) => FAULTS[fault]).join(", ");

/** The far end of each segment. */
export function layOut({ segments, step }, headings) {
  const ends = [];
  segments.forEach(({ parent, length }, segment) => {
    const { x, y } = ends[parent] ?? BASE;
    const angle = headings[segment] * step;
    ends.push({ x: x + length * Math.sin(angle), y: y + length * Math.cos(angle) });
  });
  return ends;
}

export const finalEnds = (description, environment) => layOut(description, environment.headings.at(-1));

function extent(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return { middle: (low + high) / 2, size: high - low + 2 * MARGIN };
}

export function createScene(description, environment) {
  const disc = description.discs[environment.disc];
  const bones = description.segments.map((_, segment) => svg("line", { class: `bone ${partOf(segment)}` }));
  const joints = bones.slice(0, 5).map(() => svg("circle", { class: "joint", r: 0.045 }));
  const element = svg(
    "svg",
    { class: "gripper", role: "img", "aria-label": `The gripper and its object: ${disc.name}` },
    svg(
      "g",
      { transform: "scale(1 -1)" },
      svg("rect", { class: "ground", x: -50, y: -50, width: 100, height: 50 }),
      svg("circle", { class: "disc", cx: disc.x, cy: disc.radius, r: disc.radius }),
      svg("circle", { class: "base", r: 0.19 }),
      bones,
      svg("circle", { class: "joint", r: 0.07 }),
      joints,
    ),
  );

  function draw(ends, { x, y, width }) {
    const height = width / ASPECT;
    element.setAttribute("viewBox", `${x - width / 2} ${-y - height / 2} ${width} ${height}`);
    ends.forEach((end, segment) => {
      const start = ends[description.segments[segment].parent] ?? BASE;
      assign(bones[segment], { x1: start.x, y1: start.y, x2: end.x, y2: end.y });
      if (joints[segment]) assign(joints[segment], { cx: end.x, cy: end.y });
    });
  }

  return { element, disc, draw };
}

function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

/** Draw scenes at one scale and ground level, each with further points to `keep` in view. */
export function drawAlike(views) {
  const points = views.map(({ scene: { disc }, ends, keep = [] }) => [
    BASE,
    { x: disc.x - disc.radius, y: 0 },
    { x: disc.x + disc.radius, y: 2 * disc.radius },
    ...ends,
    ...keep,
  ]);
  const across = points.map((own) => extent(own.map(({ x }) => x)));
  const up = extent(points.flat().map(({ y }) => y));
  const width = Math.max(up.size * ASPECT, ...across.map(({ size }) => size));
  views.forEach(({ scene, ends }, index) => scene.draw(ends, { x: across[index].middle, y: up.middle, width }));
}

/** Scenes of final poses, at one scale, from pairs of a description and one of its environments. */
export function stills(pairs) {
  const views = pairs.map((pair) => ({ scene: createScene(...pair), ends: finalEnds(...pair) }));
  drawAlike(views);
  return views.map(({ scene }) => scene.element);
}

/** Rounded down, so that a score just short of the pass mark never reads as reaching it. */
export const scoreOf = ({ score }) => (Math.floor(score * 100) / 100).toFixed(2);

/** An environment's score, with the reasons for which it fails. */
export function outcome(environment) {
  const [score, verdict] = [scoreOf(environment), verdictOf(environment)];
  if (verdict) return html("span", { class: "fails" }, `${score} · ${verdict}`);
  // A simple controller has no states, and no mark to pass.
  return environment.states ? html("span", { class: "holds" }, `${score} ✓`) : html("span", {}, score);
}

/** A network's state as a row of lamps, the arm's apart from the hand's. */
export function lamps(state, armNeurons) {
  const lamp = (sign) => html("i", { class: sign === "+" && "on" });
  const parts = [state.slice(0, armNeurons), state.slice(armNeurons)];
  return html(
    "span",
    { class: "lamps", role: "img", "aria-label": `Arm ${parts[0]}, hand ${parts[1]}` },
    parts.map((part) => html("span", {}, [...part].map(lamp))),
  );
}
