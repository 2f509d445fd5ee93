// Questions about one robot, which the workers answer.

import { page, robotUrl } from "./page.js";

const POLL_MS = 150;

async function fetchJson(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("Evosite is out of reach.");
  });
  if (response.headers.get("content-type") !== "application/json") {
    throw new Error(`Evosite refused that (${response.status}).`);
  }
  const reply = await response.json();
  if (reply.error) throw new Error(reply.error);
  return reply;
}

export const fetchRobot = (run, number) => fetchJson(`${robotUrl(run, number)}data`);

/** Resolves to the answer, or rejects with a message that is fit to show. */
export async function ask(robot, kind, options = {}) {
  let reply = await fetchJson(`${robotUrl(robot.run, robot.number)}ask`, {
    method: "POST",
    headers: { "X-CSRFToken": page.csrf },
    body: JSON.stringify({ kind, options }),
  });
  while (reply.poll) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    reply = await fetchJson(reply.poll);
  }
  return reply.answer;
}
