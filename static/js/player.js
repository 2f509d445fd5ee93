// The play, scrub and speed bar that every viewer shares.

import { html, svg } from "./dom.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const ICONS = { Play: "M4 2l10 6-10 6z", Pause: "M3 2h4v12H3zM9 2h4v12H9z" };
const LONGEST_FRAME_SECONDS = 0.5; // a hidden tab gets no frames, and should not jump on return

/** Loops through `duration` seconds, calling `onTime(seconds)` for each frame. */
export function createPlayer({ duration, onTime, speed = 1 }) {
  let time = 0;
  let frame = null;
  let lastFrameAt = null;

  const icon = svg("path", { fill: "currentColor" });
  const button = html(
    "button",
    { type: "button", class: "quiet", onclick: () => (frame === null ? play() : pause()) },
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
    time = scrubber.value = Math.min(Math.max(seconds, 0), duration);
    clock.textContent = `${time.toFixed(1)} s`;
    onTime(time);
  }

  function tick(now) {
    const elapsed = Math.min((now - (lastFrameAt ?? now)) / 1000, LONGEST_FRAME_SECONDS);
    lastFrameAt = now;
    frame = requestAnimationFrame(tick);
    seek(time >= duration ? 0 : time + elapsed * speeds.value);
  }

  function play() {
    frame ??= requestAnimationFrame(tick);
    offer("Pause");
  }

  function pause() {
    cancelAnimationFrame(frame);
    frame = lastFrameAt = null;
    offer("Play");
  }

  function setDuration(seconds) {
    duration = scrubber.max = seconds;
  }

  offer("Play");
  const element = html("div", { class: "player" }, button, scrubber, clock, speeds);
  return { element, setDuration, seek, play, pause, dispose: pause };
}
