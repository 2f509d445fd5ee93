// What a learner gained in its lifetime.

import { html } from "../../../dom.js";
import { createPair } from "./pair.js";
import { hasLearned, parameterTable } from "./parameters.js";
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
  const { brain } = description;
  if (!hasLearned(brain)) return removeCard(slot("learning"));

  const beganAtGenome = brain.parameters.every(({ inborn, start }) => inborn === start);
  const stages = beganAtGenome ? ["inborn", "learned"] : ["inborn", "start", "learned"];
  slot("values").append(
    parameterTable("Inherited and learned values", brain, stages, pointer),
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
