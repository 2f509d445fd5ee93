// What a learner gained in its lifetime.

import { html, svg } from "../../../dom.js";
import { decimal } from "../words.js";
import { oscillatorTable } from "./oscillators.js";
import { createPair } from "./pair.js";
import { axis, stretched, through, ticks } from "./plot.js";
import { awaitAnswer, removeCard } from "./slots.js";

function learningCurve(curve) {
  const points = (key) => curve.filter((point) => point[key] !== null).map((point) => [point.trials, point[key]]);
  const [best, mean] = [points("best"), points("mean")];
  if (!best.length) return html("p", { class: "help" }, "None of its trials got a fitness.");
  const values = [...best, ...mean].map(([, value]) => value);
  const [low, high] = [1.08 * Math.min(0, ...values), 1.08 * Math.max(0.01, ...values)];
  const trials = curve.at(-1).trials;
  const dots = (line) => line.map((point) => `${through([point])}h0`).join("");
  const plot = stretched(
    [0, trials],
    [low, high],
    svg("path", {
      class: "rule",
      d: ticks(low, high)
        .map((y) =>
          through([
            [0, y],
            [trials, y],
          ]),
        )
        .join(""),
    }),
    svg("path", { class: "mean dashed", d: through(mean) }),
    svg("path", { class: "trace", d: through(best) }),
    svg("path", { class: "trace dots", d: dots(best) }),
  );
  const label = `The best fitness was ${decimal(best.at(-1)[1])} after ${trials} trials`;
  return html(
    "div",
    { class: "walker-curve", role: "img", "aria-label": label },
    axis("y", low, high),
    plot,
    axis("x", 0, trials),
  );
}

function whenInSight(element, act) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    act();
  });
  observer.observe(element);
}

export function mountLearning({ slot, description, pointer, ask, replay }) {
  const { oscillators, curve } = description.brain;
  if (!oscillators[0]?.learned) return removeCard(slot("learning"));

  const beganAtGenome = oscillators.every(({ inborn, start }) =>
    Object.keys(inborn).every((key) => inborn[key] === start[key]),
  );
  const stages = ({ inborn, start, learned }) => (beganAtGenome ? [inborn, learned] : [inborn, start, learned]);
  slot("values").append(
    oscillatorTable("Inherited and learned values", oscillators, stages, pointer),
    html(
      "p",
      { class: "help" },
      beganAtGenome ? "Inherited → learned." : "In the genome → where learning began → learned.",
    ),
  );
  slot("curve").append(learningCurve(curve));

  whenInSight(slot("learning").closest("article"), () => {
    const replays = Promise.all([ask("replay", { before_learning: true }), replay()]);
    awaitAnswer(slot("learning-status"), replays, ([before, after]) => {
      const pair = createPair();
      slot("learning").append(pair.element);
      pair.show(["Before learning", before], ["After learning", after]);
    });
  });
}
