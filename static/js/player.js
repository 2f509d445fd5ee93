// The play, scrub and speed bar that every viewer shares.

import { html, svg } from "./dom.js";
import { watchSight } from "./sight.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const ICONS = { Play: "M4 2l10 6-10 6z", Pause: "M3 2h4v12H3zM9 2h4v12H9z" };
const LONGEST_FRAME_SECONDS = 0.5; // a hidden tab gets no frames, and should not jump on return

/**
 * Loops through `duration` seconds, calling `onTime(seconds)` for each frame.
 * It lingers on the last for `restSeconds`, and then calls `onLap`.
 */
export function createPlayer({ duration, onTime, speed = 1, restSeconds = 0, onLap }) {
  const views = new Map(); // whether each is in sight
  const observers = [];
  let time = 0;
  let rested = 0;
  let isPlaying = false;
  let frame = null;
  let lastFrameAt = null;

  const icon = svg("path", { fill: "currentColor" });
  const button = html(
    "button",
    { type: "button", class: "quiet", onclick: () => (isPlaying ? pause() : play()) },
    svg("svg", { viewBox: "0 0 16 16", width: 14, height: 14, "aria-hidden": "true" }, icon),
  );
  const scrubber = html("input", {
    type: "range",
    min: 0,
    max: duration,
    step: "any",
    "aria-label": "Time",
    oninput: () => {
      pause();
      seek(scrubber.valueAsNumber);
    },
  });
  const clock = html("span", {}, "0.0 s");
  const speeds = html(
    "select",
    { "aria-label": "Playback speed" },
    SPEEDS.map((value) => html("option", { value, selected: value === speed }, `${value}×`)),
  );

  function offer(action) {
    button.ariaLabel = action;
    icon.setAttribute("d", ICONS[action]);
  }

  function seek(seconds) {
    rested = 0;
    time = scrubber.value = Math.min(Math.max(seconds, 0), duration);
    clock.textContent = `${time.toFixed(1)} s`;
    onTime(time);
  }

  function tick(now) {
    const elapsed = Math.min((now - (lastFrameAt ?? now)) / 1000, LONGEST_FRAME_SECONDS);
    lastFrameAt = now;
    frame = requestAnimationFrame(tick);
    if (time < duration) return seek(time + elapsed * speeds.value);
    rested += elapsed;
    if (rested < restSeconds) return;
    onLap?.();
    seek(0);
  }

  function tickIfSeen() {
    if (isPlaying && (!views.size || [...views.values()].includes(true))) frame ??= requestAnimationFrame(tick);
    else {
      cancelAnimationFrame(frame);
      frame = lastFrameAt = null;
    }
  }

  /** Name an element in which the time shows. The clock then stands still while none of them is in sight. */
  function showIn(view) {
    if (views.has(view)) return;
    views.set(view, false);
    observers.push(
      watchSight(view, (inSight) => {
        views.set(view, inSight);
        tickIfSeen();
      }),
    );
  }

  function play() {
    isPlaying = true;
    rested = restSeconds;
    tickIfSeen();
    offer("Pause");
  }

  function pause() {
    isPlaying = false;
    tickIfSeen();
    offer("Play");
  }

  async function whilePaused(work) {
    const wasPlaying = isPlaying;
    pause();
    await work();
    if (wasPlaying) play();
  }

  function dispose() {
    pause();
    for (const observer of observers) observer.disconnect();
  }

  function setDuration(seconds) {
    duration = scrubber.max = seconds;
  }

  offer("Play");
  const element = html("div", { class: "player" }, button, scrubber, clock, speeds);
  return {
    element,
    setDuration,
    seek,
    play,
    pause,
    whilePaused,
    showIn,
    dispose,
    isPlaying: () => isPlaying,
    time: () => time,
    speed: () => Number(speeds.value),
  };
}
