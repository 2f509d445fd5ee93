// Every environment's score and faults, and the reach in the one that is chosen.

import { html } from "../../dom.js";
import { steerWithArrows } from "./grid.js";
import { createReach } from "./reach.js";
import { lamps, scoreOf, verdictOf } from "./scene.js";

const perturbationName = (round) => (round ? `Neuron ${round - 1} flipped` : "Unperturbed");

function facts({ states, levels }, armNeurons) {
  const fact = (name, value) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  return [
    ...states.map((state, update) => fact(update ? `Update ${update}` : "Sensed", lamps(state, armNeurons))),
    fact("Joint levels", levels.join(" ")),
  ];
}

/** Returns a function that shows a description: the robot's own, or one changed by a what-if. */
export function mountEnvironments(card, original) {
  const { discs, pass_mark, arm_neurons } = original;
  const part = (name) => card.querySelector(`[data-${name}]`);
  const reach = createReach(part("reach"));
  let shown;
  let picked; // until the user picks one, the failure is open

  const buttons = original.environments.map((_, number) => html("button", { type: "button", onclick: () => pick(number) }));

  function pick(number) {
    open((picked = number));
    reach.play(0);
  }

  function open(chosen) {
    const environment = shown.environments[chosen];
    buttons.forEach((button, number) => (button.ariaPressed = String(number === chosen)));
    reach.show(shown, [chosen], `${discs[environment.disc].name} · ${perturbationName(Math.floor(chosen / discs.length))}`);
    part("states").replaceChildren(...facts(environment, arm_neurons));
  }

  const rows = Array.from({ length: buttons.length / discs.length }, (_, round) =>
    buttons.slice(round * discs.length, (round + 1) * discs.length),
  );
  steerWithArrows(rows);
  card.querySelector("thead tr").append(...discs.map(({ name }) => html("th", { scope: "col" }, name)));
  card.querySelector("tbody").append(
    ...rows.map((row, round) =>
      html("tr", {}, html("th", { scope: "row" }, round ? round - 1 : "None"), row.map((button) => html("td", {}, button))),
    ),
  );
  part("pass-mark").textContent = pass_mark;
  part("reach").after(reach.player.element);

  return (description) => {
    shown = description;
    const passed = shown.scores.environments_passed;
    shown.environments.forEach((environment, number) => {
      const [button, verdict] = [buttons[number], verdictOf(environment)];
      button.className = verdict ? "fails" : "holds";
      button.title = verdict;
      button.toggleAttribute("data-unvisited", number > passed);
      button.replaceChildren(html("b", {}, scoreOf(environment)), html("small", {}, verdict));
    });
    part("altered").hidden = shown === original;
    open(picked ?? passed % buttons.length);
  };
}

/** A simple controller's whole table: a joint to a row, an object to a column. */
export function mountPoses(table, { environments, discs, segments }) {
  const row = (name, values) =>
    html("tr", {}, html("th", { scope: "row" }, name), values.map((value) => html("td", {}, value)));
  table.append(
    html("thead", {}, html("tr", {}, html("td"), discs.map(({ name }) => html("th", { scope: "col" }, name)))),
    html("tbody", {}, segments.map(({ name }, joint) => row(name, environments.map(({ levels }) => levels[joint])))),
  );
}
