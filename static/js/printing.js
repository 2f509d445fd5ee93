// Puts a whole page on paper: every fold open, and every chart scaled to the sheet's width.

/** Printing waits for nothing, so the charts must have been drawn by then. */
export function printWhole() {
  let unfolded = [];
  addEventListener("beforeprint", () => {
    unfolded = [...document.querySelectorAll("details[data-prints]:not([open])")];
    for (const fold of unfolded) fold.open = true;
    // Plotly would not redraw in time for the sheet, but a drawing with a viewBox scales.
    for (const drawing of document.querySelectorAll(".chart svg.main-svg")) {
      const [width, height] = ["width", "height"].map((side) => drawing.getAttribute(side));
      drawing.setAttribute("viewBox", `0 0 ${width} ${height}`);
      drawing.closest(".chart").style.setProperty("--shape", width / height);
    }
  });
  addEventListener("afterprint", () => {
    for (const fold of unfolded) fold.open = false;
    for (const drawing of document.querySelectorAll(".chart svg.main-svg")) drawing.removeAttribute("viewBox");
  });
}
