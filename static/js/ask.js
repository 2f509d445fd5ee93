// Questions about one robot, which the workers answer.

import { page, robotUrl } from "./page.js";
import { pause } from "./pause.js";

const POLL_MS = 150;
const GONE = "This robot is no longer there, or no longer shared with you.";
const SIGNED_OUT = "You have been signed out. Reload the page to sign in again.";

function refusal({ error, retry_seconds }) {
  return Object.assign(new Error(error), { retrySeconds: retry_seconds });
}

/** Resolves to a successful response, or rejects with a message that is fit to show. */
export async function fetchOrExplain(url, options, gone = GONE) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("Evosite is out of reach.");
  });
  if (response.redirected) throw new Error(SIGNED_OUT);
  if (response.ok) return response;
  if (response.headers.get("content-type") === "application/json") throw refusal(await response.json());
  throw new Error(response.status === 404 ? gone : `Evosite could not answer (error ${response.status}).`);
}

export async function fetchJson(url, options) {
  const reply = await (await fetchOrExplain(url, options)).json();
  if (reply.error) throw refusal(reply);
  return reply;
}

export const fetchRobot = (run, number) => fetchJson(robotUrl({ run, number }, "data"));

/** Resolves to the answer, or rejects with a message that is fit to show and, at the rate limit, `retrySeconds`. */
export const ask = (robot, kind, options) => askAt(robotUrl(robot, "ask"), kind, options);

/** As `ask`, at the address of any experiment's robot. */
export const askAt = (url, kind, options = {}) => answerTo(post(url, { kind, options }));

/** Send a form's data as it is, and anything else as JSON. */
export function post(url, data, csrf = page.csrf) {
  const body = data instanceof FormData ? data : JSON.stringify(data);
  return fetchJson(url, { method: "POST", headers: { "X-CSRFToken": csrf }, body });
}

/** Wait for a worker to answer a question that has been sent. */
export async function answerTo(sent) {
  let reply = await sent;
  while (reply.poll) {
    await pause(POLL_MS);
    reply = await fetchJson(reply.poll);
  }
  return reply.answer;
}
