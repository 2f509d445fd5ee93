// Every environment's score and faults, and the pose in the one that is chosen.

import { html } from "../../dom.js";
import { steerWithArrows } from "./grid.js";
import { lamps, outcome, scoreOf, stills, verdictOf } from "./scene.js";

const perturbationName = (round) => (round ? `Neuron ${round - 1} flipped` : "Unperturbed");

function detail(description, number) {
  const { environments, discs, arm_neurons } = description;
  const environment = environments[number];
  const name = `${discs[environment.disc].name} · ${perturbationName(Math.floor(number / discs.length))}`;
  const states = environment.states.map((state, update) =>
    html("div", {}, html("dt", {}, update ? `Update ${update}` : "Sensed"), html("dd", {}, lamps(state, arm_neurons))),
  );
  return [
    html("figcaption", {}, html("span", {}, name), outcome(environment)),
    ...stills([[description, environment]]),
    html(
      "dl",
      { class: "states" },
      states,
      html("div", {}, html("dt", {}, "Joint levels"), html("dd", {}, environment.levels.join(" "))),
    ),
  ];
}

export function mountEnvironments(card, description) {
  const { environments, discs, scores, pass_mark } = description;
  const last = Math.min(scores.environments_passed, environments.length - 1);
  const figure = card.querySelector("figure");

  const buttons = environments.map((environment, number) => {
    const verdict = verdictOf(environment);
    return html(
      "button",
      { type: "button", class: verdict ? "fails" : "holds", "data-unvisited": number > last, onclick: () => open(number) },
      html("b", {}, scoreOf(environment)),
      html("small", {}, verdict),
    );
  });

  function open(chosen) {
    buttons.forEach((button, number) => (button.ariaPressed = String(number === chosen)));
    figure.replaceChildren(...detail(description, chosen));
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
  card.querySelector("[data-pass-mark]").textContent = pass_mark;
  open(scores.environments_passed < environments.length ? last : 0);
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
