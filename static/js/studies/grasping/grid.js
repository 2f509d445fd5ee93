// A table of buttons that is one stop for the Tab key, with the arrow keys moving inside it.

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export function steerWithArrows(rows) {
  let stop = rows[0][0];
  rows.forEach((buttons, row) =>
    buttons.forEach((button, column) => {
      button.tabIndex = button === stop ? 0 : -1;
      button.addEventListener("focus", () => {
        stop.tabIndex = -1;
        (stop = button).tabIndex = 0;
      });
      button.addEventListener("keydown", (event) => {
        const move = MOVES[event.key];
        if (!move) return;
        event.preventDefault();
        rows[row + move[0]]?.[column + move[1]]?.focus();
      });
    }),
  );
}
