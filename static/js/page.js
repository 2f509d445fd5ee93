// What the server told this page, and the addresses that follow from it.

export const page = JSON.parse(document.getElementById("page")?.textContent ?? "{}");

// A comparison can show runs of other experiments.
export const runUrl = (run) => `${page.runBases?.[run] ?? page.base}runs/${run}/`;

/** A robot that is not stored travels in its address, as its `seal`. */
export function robotUrl({ run, number, seal }, ending = "") {
  return `${runUrl(run)}robots/${number}/${ending}${seal ? `?${new URLSearchParams({ seal })}` : ""}`;
}

export const SHUT_OUT = "This experiment is no longer open to you, so the page has stopped updating.";

/** Say that the server is out of reach, or, with no text, that it is back. */
export function reportConnection(text = "") {
  const notice = document.getElementById("connection");
  notice.textContent = text;
  notice.hidden = !text;
}
