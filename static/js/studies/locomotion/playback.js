import { createPlayer } from "../../player.js";

const SPEED = 2; // walkers make a few centimetres a second

export const wantsStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export function createReplayPlayer(onTime, options = {}) {
  const player = createPlayer({ duration: 0, onTime, speed: SPEED, ...options });
  player.element.hidden = true;

  /** Start over with a replay of this length. With no length, there is nothing to play. */
  function restart(duration) {
    player.element.hidden = !duration;
    player.setDuration(duration);
    player.seek(0);
    if (duration && !wantsStillness()) player.play();
    else player.pause();
  }

  return { ...player, restart };
}
