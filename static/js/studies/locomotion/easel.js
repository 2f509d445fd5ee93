// When a view is drawn: once for each change, and only while it is in sight.

import { watchSight } from "../../sight.js";

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

export const pixelRatio = () => Math.min(devicePixelRatio, 2);

export function createEasel(element, { draw, onTheme }) {
  let inSight = false;
  let isOutdated = true;
  let drawnSize;
  let isScheduled = false;
  let restingUntil = 0;

  const size = () => `${element.clientWidth} ${element.clientHeight}`;

  function drawNow() {
    isOutdated = false;
    drawnSize = size();
    draw();
  }

  function schedule() {
    if (!inSight || !isOutdated || isScheduled) return;
    isScheduled = true;
    requestAnimationFrame(() => {
      isScheduled = false;
      if (performance.now() < restingUntil) schedule();
      else if (inSight && isOutdated) drawNow();
    });
  }

  function invalidate() {
    isOutdated = true;
    schedule();
  }

  const sight = watchSight(element, (isSeen) => {
    inSight = isSeen;
    schedule();
  });
  const resizing = new ResizeObserver(() => {
    if (size() === drawnSize) return;
    if (inSight) drawNow(); // the next frame would be too late to keep the old picture from stretching
    else isOutdated = true;
  });
  resizing.observe(element);
  darkScheme.addEventListener("change", onTheme);

  return {
    invalidate,

    /** Leave this long before the next frame. */
    rest(milliseconds) {
      restingUntil = performance.now() + milliseconds;
    },

    dispose() {
      inSight = false;
      sight.disconnect();
      resizing.disconnect();
      darkScheme.removeEventListener("change", onTheme);
    },
  };
}
