// What a learner gained in its lifetime.

import { html } from "../../../dom.js";
import { oscillatorTable } from "./oscillators.js";
import { createPair } from "./pair.js";
import { awaitAnswer, removeCard } from "./slots.js";

async function drawCurve(element) {
  const { drawChart } = await import("../../../chart.js"); // it loads Plotly, which only learners need
  await drawChart(element, JSON.parse(document.getElementById("learning-curve").textContent));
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
  const { oscillators } = description.brain;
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

  whenInSight(slot("learning").closest("article"), () => {
    drawCurve(slot("curve"));
    const replays = Promise.all([ask("replay", { before_learning: true }), replay()]);
    awaitAnswer(slot("learning-status"), replays, ([before, after]) => {
      const pair = createPair();
      slot("learning").append(pair.element);
      pair.show(["Before learning", before], ["After learning", after]);
    });
  });
}
