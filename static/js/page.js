// What the server told this page, and the addresses that follow from it.

export const page = JSON.parse(document.getElementById("page")?.textContent ?? "{}");

// A comparison can show runs of other experiments.
export const runUrl = (run) => `${page.runBases?.[run] ?? page.base}runs/${run}/`;
export const robotUrl = (run, number) => `${runUrl(run)}robots/${number}/`;

/** Say that the server is out of reach, or, with no text, that it is back. */
export function reportConnection(text = "") {
  const notice = document.getElementById("connection");
  notice.textContent = text;
  notice.hidden = !text;
}
