// The page's websocket. It reconnects by itself, and the server then sends each subject's latest state.

import { SHUT_OUT, page, reportConnection } from "./page.js";

const ACCESS_ENDED = 4403;
const FAILURES_BEFORE_ASKING = 3;
const LONGEST_WAIT_MS = 5000;

const slots = new Map();
let socket;
let failures = 0;
let requests = 0;

// A refused websocket looks just like a server that is down, but a refused page does not.
async function isShutOut() {
  const response = await fetch(page.base, { method: "HEAD" }).catch(() => null);
  return response?.redirected || response?.status === 404;
}

function connect() {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}${page.base}live`);
  socket.onopen = () => {
    failures = 0;
    reportConnection();
    for (const { request } of slots.values()) socket.send(request);
  };
  socket.onmessage = ({ data }) => {
    const { slot, serial, update } = JSON.parse(data);
    if (serial !== slots.get(slot).serial) return;
    if (update.error) reportConnection(update.error);
    else slots.get(slot).show(update.data);
  };
  socket.onclose = async ({ code }) => {
    if (code === ACCESS_ENDED || (failures >= FAILURES_BEFORE_ASKING && (await isShutOut()))) {
      reportConnection(SHUT_OUT);
      return;
    }
    // Leaving the page closes the socket too, so the first failure goes unmentioned.
    if (failures > 0) reportConnection("Disconnected from Evosite. This page will catch up by itself.");
    setTimeout(connect, Math.min(250 * 2 ** failures++, LONGEST_WAIT_MS));
  };
}

/** Call `show` with a subject's data whenever it changes. Watching a subject again changes its options. */
export function watch(subject, options, show) {
  const text = Object.entries(options).map(([name, value]) => [name, String(value)]);
  const serial = ++requests;
  const request = JSON.stringify({ slot: subject, subject, options: Object.fromEntries(text), serial });
  slots.set(subject, { request, serial, show });
  if (!socket) connect();
  else if (socket.readyState === WebSocket.OPEN) socket.send(request);
}
