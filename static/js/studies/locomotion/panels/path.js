// The way of the tracked point, from above.

import { html, svg } from "../../../dom.js";
import { lengthText } from "../words.js";
import { roundStep, through, ticks } from "./plot.js";

const SMALLEST_SIDE = 0.1; // metres
const MARGIN = 1.25;

function squareAround(points) {
  const spans = [0, 1]
    .map((axis) => points.map((point) => point[axis]))
    .map((values) => [Math.min(...values), Math.max(...values)]);
  const side = MARGIN * Math.max(SMALLEST_SIDE, ...spans.map(([low, high]) => high - low));
  const [left, bottom] = spans.map(([low, high]) => (low + high - side) / 2);
  return { left, bottom, right: left + side, top: bottom + side, side };
}

export function pathMap(recording, { target, waypoints }, { onTime, seek }) {
  const { name, path } = recording.tracked;
  const [start, end] = [path[0], path.at(-1)];
  const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const course = target ? [target] : waypoints;
  // A far place would shrink the path to a dot, so it gets only the line toward it.
  const near = course.filter((place) => apart(start, place) < 4 * apart(start, end));
  const { left, bottom, right, top, side } = squareAround([...path, ...near]);
  const step = roundStep(side, 8);
  const grid = [
    ...ticks(left, right, step).map((x) =>
      through([
        [x, bottom],
        [x, top],
      ]),
    ),
    ...ticks(bottom, top, step).map((y) =>
      through([
        [left, y],
        [right, y],
      ]),
    ),
  ];
  const dot = (name, [x, y]) => svg("circle", { class: name, cx: x, cy: -y, r: side / 55 });
  const now = dot("now", start);

  function seekNearest({ clientX, clientY, currentTarget }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM().inverse());
    const distances = path.map((point) => apart(point, [x, -y]));
    seek(distances.indexOf(Math.min(...distances)) * recording.frameSeconds);
  }

  onTime((seconds) => {
    const [x, y] = recording.sample(path, seconds);
    now.setAttribute("cx", x);
    now.setAttribute("cy", -y);
  });

  const drawing = svg(
    "svg",
    {
      class: "walker-plot walker-path",
      viewBox: [left, -top, side, side].join(" "),
      role: "img",
      "aria-label": "The path from above",
      onclick: seekNearest,
    },
    svg("path", { class: "rule", d: grid.join("") }),
    course.length > 0 && svg("path", { class: "target dashed", d: through([start, ...course]) }),
    course.map((place) => dot("target", place)),
    svg("path", { class: "trace", d: through(path) }),
    dot("start", start),
    now,
  );
  const caption = `It starts at the ring, facing the top, and its ${name} ends ${lengthText(apart(start, end))} away. Squares of ${lengthText(step)}.`;
  return [html("h3", {}, "Path from above"), drawing, html("p", { class: "help" }, caption)];
}
