import { createPlayer } from "../../player.js";

const SPEED = 2; // walkers make a few centimetres a second

export function createReplayPlayer(onTime) {
  const player = createPlayer({ duration: 0, onTime, speed: SPEED });
  player.element.hidden = true;

  /** Start over with a replay of this length. With no length, there is nothing to play. */
  function restart(duration) {
    player.element.hidden = !duration;
    player.setDuration(duration);
    player.seek(0);
    if (duration && !matchMedia("(prefers-reduced-motion: reduce)").matches) player.play();
    else player.pause();
  }

  return { ...player, restart, speed: () => Number(player.element.querySelector("select").value) };
}
