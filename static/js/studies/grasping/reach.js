// A gripper in some of its environments, reaching through the network's updates.

import { html } from "../../dom.js";
import { createPlayer } from "../../player.js";
import { createScene, drawAlike, finalEnds, lamps, layOut, outcome } from "./scene.js";

const UPDATES = 3; // a second each
const DURATION = UPDATES + 3; // the rest shows the final pose
const UPRIGHT = [0, 0, 0, -1, 1, 0, 0]; // where a simple controller's arm sets out from

const ease = (fraction) => fraction * fraction * (3 - 2 * fraction);

function headingsAt({ headings }, seconds) {
  const keys = headings.length > 1 ? headings : [UPRIGHT, ...headings];
  const position = Math.min(seconds / UPDATES, 1) * (keys.length - 1);
  const from = Math.min(Math.floor(position), keys.length - 2);
  return keys[from].map((start, segment) => start + (keys[from + 1][segment] - start) * ease(position - from));
}

function createTile(description, environment, title) {
  const scene = createScene(description, environment);
  const neurons = html("div", { class: "neurons" });
  const caption = html("figcaption", {}, html("span", {}, title ?? scene.disc.name), outcome(environment));
  const keep = finalEnds(description, environment);
  let shownUpdate;

  function at(seconds) {
    const update = Math.min(Math.ceil(seconds), UPDATES);
    if (environment.states && update !== shownUpdate) {
      const label = update ? `Update ${update}` : "Sensed";
      neurons.replaceChildren(lamps(environment.states[update], description.arm_neurons), label);
    }
    shownUpdate = update;
    return { scene, keep, ends: layOut(description, headingsAt(environment, seconds)) };
  }

  return { element: html("figure", { class: "tile" }, caption, scene.element, neurons), at };
}

/** Keeps tiles in `element`, all on the clock of one player. They begin at the final pose. */
export function createReach(element) {
  let tiles = [];
  let time = UPDATES;
  const player = createPlayer({ duration: DURATION, onTime: draw });
  player.seek(time);

  function draw(seconds) {
    time = seconds;
    drawAlike(tiles.map((tile) => tile.at(seconds)));
  }

  return {
    player,

    /** Unless the user has asked for less motion. */
    play(from = time) {
      if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
      player.seek(from);
      player.play();
    },

    show(description, numbers, title) {
      tiles = numbers.map((number) => createTile(description, description.environments[number], title));
      element.replaceChildren(...tiles.map((tile) => tile.element));
      draw(time);
    },
  };
}
