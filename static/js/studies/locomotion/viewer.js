// The walker's replay: a screen, its legend and a player.

import { html } from "../../dom.js";
import { createReplayPlayer } from "./playback.js";
import { Take } from "./scene/take.js";
import { Screen } from "./screen.js";
import { KINDS, kindOf, speedText } from "./words.js";

function legendItems({ boxes }) {
  const present = new Set(boxes.map(kindOf));
  return Object.entries(KINDS)
    .filter(([kind]) => present.has(kind))
    .map(([kind, name]) => html("li", { "data-kind": kind }, name));
}

/** A replay is simulated when it is first asked for, which may be after an upgrade or on another processor. */
function discrepancy({ metrics, answers: { replay } }) {
  const [scored, replayed] = [metrics?.speed, replay?.speed].map((speed) => speed != null && speedText(speed));
  if (!scored || !replay || scored === replayed) return "";
  const outcome = replayed ? `makes ${replayed}` : "fails";
  return `This replay ${outcome}, where the run measured ${scored}. It was made by other software or on another processor.`;
}

export function createViewer(element) {
  const screen = new Screen();
  const legend = html("ul", { class: "walker-legend", "aria-label": "Colours of the modules" });
  const warning = html("p", { class: "notice warning", hidden: true });
  const followers = [(seconds) => screen.seek(seconds)];
  let now = 0;
  const player = createReplayPlayer((seconds) => {
    now = seconds;
    for (const follow of followers) follow(now);
  });
  screen.element.append(legend);
  element.replaceChildren(screen.element, player.element, warning);
  player.showIn(element);

  return {
    screen,
    player,

    /** Calls back with the replay's time, now and whenever it changes. */
    onTime(follow) {
      player.showIn(document.body); // a follower may be anywhere on the page
      followers.push(follow);
      follow(now);
    },

    show(robot) {
      const take = new Take(robot.answers.replay ?? robot.description);
      legend.replaceChildren(...legendItems(take.scene));
      warning.textContent = discrepancy(robot);
      warning.hidden = !warning.textContent;
      screen.show(take);
      player.restart(take.duration);
    },

    dispose() {
      player.dispose();
      screen.dispose();
      element.replaceChildren();
    },
  };
}
