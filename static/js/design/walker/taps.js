const SLACK = 6; // pixels that a tap may wander
const DOUBLE_MS = 400;

const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

/** Calls back for a click or a tap, but not for a drag, a pinch or the second of a double. */
export function onTap(element, listener) {
  let pressed;
  let last;
  element.addEventListener("pointerdown", (event) => {
    pressed = event.isPrimary && event.button === 0 ? event : null;
  });
  element.addEventListener("pointermove", (event) => {
    if (pressed && apart(pressed, event) > SLACK) pressed = null;
  });
  element.addEventListener("pointerup", (event) => {
    if (!pressed) return;
    const isSecond = last && event.timeStamp - last.timeStamp < DOUBLE_MS && apart(last, event) <= 2 * SLACK;
    [pressed, last] = [null, event];
    if (!isSecond) listener(event);
  });
}
