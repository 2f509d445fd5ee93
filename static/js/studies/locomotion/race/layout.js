// Where the lanes lie in a picture, and the one scale at which all are drawn. Lengths are in CSS pixels.

const NARROW = 640; // below it, a lane's words go above the lane and not beside it
const AXIS = 24;
const HEADING = 20;
const LOWEST_LANE = { beside: 34, above: 14 };
const LEGIBLE_ROBOT = 90; // the view follows the leader sooner than draw every robot smaller than this
const PADDING = 10;
const LETTER = 8; // about, in a label
export const RESULT = 116; // a place and a distance

const sum = (values) => values.reduce((total, value) => total + value, 0);

export function layOut(runners, width, height) {
  const isNarrow = width < NARROW;
  const [leastLeft, right] = isNarrow ? [0, width] : [Math.min(0.19 * width, 230), width - RESULT];
  const heading = isNarrow ? HEADING : 0;
  const room = height - AXIS - heading * runners.length;
  const lowest = Math.min(LOWEST_LANE[isNarrow ? "above" : "beside"], (0.9 * room) / runners.length);
  const heightsAt = (scale) => runners.map(({ sweep }) => Math.max(lowest, scale * (sweep.max.y - sweep.min.y)));

  const first = Math.min(...runners.map(({ sweep }) => sweep.min.x));
  const last = Math.max(...runners.map(({ sweep }) => sweep.max.x));
  const largest = 2 * Math.max(...runners.map(({ take }) => take.framing.radius));
  let scale = Math.max((right - leastLeft - 2 * PADDING) / (last - first), LEGIBLE_ROBOT / largest); // pixels a metre
  while (room > 0 && sum(heightsAt(scale)) > room) scale *= 0.98;

  const needed = heightsAt(scale);
  const spare = (room - sum(needed)) / runners.length;
  const edge = (index) => Math.round(sum(needed.slice(0, index)) + index * (spare + heading));
  const lanes = runners.map((_, index) => ({ top: edge(index), trackTop: edge(index) + heading, bottom: edge(index + 1) }));

  // Long names get what a short race leaves over.
  const longest = 24 + LETTER * Math.max(...runners.map(({ entrant }) => entrant.label.length));
  const unused = right - 2 * PADDING - scale * (last - first);
  const left = isNarrow ? 0 : Math.round(Math.max(leastLeft, Math.min(longest, unused, 0.4 * width)));

  const span = (right - left) / scale; // in metres, as are the next
  const start = first - PADDING / scale;
  const end = Math.max(last + PADDING / scale, start + span);
  /** Where along the lanes the view begins, while the leader is at `lead`. */
  const viewFrom = (lead) => Math.min(Math.max(start, lead + 0.7 * largest - span), end - span);

  return { width, height, isNarrow, left, right, bottom: height - AXIS, lanes, scale, span, start, end, viewFrom };
}
