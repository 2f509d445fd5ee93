// How the cards draw a weight.

/** The attributes of a line: thick if the weight is strong, and dashed if it is negative. */
export const weightLook = (weight, thickest = 2.4) => ({
  class: weight < 0 ? "inhibits" : "excites",
  "stroke-width": thickest * (0.25 + 0.75 * Math.min(Math.abs(weight), 1)),
});
