// The entrants' replays, each fetched once.

import { askAt } from "../../../ask.js";
import { pause } from "../../../pause.js";
import { Runner } from "./runner.js";

const PATIENCE_MS = 3000; // a race waits no longer for a replay that a worker has yet to make

/** `onLate` is called when a replay comes after the race that it was wanted for has been called. */
export function createReplays(onLate) {
  let known = new Map(); // by address
  let lastCalled;

  function request(address) {
    const entry = { absence: "is being simulated", isLate: false };
    async function load() {
      try {
        entry.replay = await askAt(`${address}ask`, "replay");
      } catch (error) {
        if (error.retrySeconds) {
          await pause(1000 * error.retrySeconds);
          return known.get(address) === entry && load();
        }
        Object.assign(entry, { hasFailed: true, absence: `has no replay (${error.message.replace(/\.$/, "")})` });
      }
      if (entry.isLate && known.get(address) === entry) onLate();
    }
    return Object.assign(entry, { settled: load() });
  }

  function entryFor({ address, replay }, mayRetry) {
    if (replay !== undefined) return { replay, absence: "has no replay in this page" };
    const entry = known.get(address);
    return entry && !(entry.hasFailed && mayRetry) ? entry : request(address);
  }

  /** Resolves to the `runners` that can start, and a sentence about each entrant that cannot. */
  return async function call(entrants) {
    const entries = entrants.map((entrant) => entryFor(entrant, entrants !== lastCalled));
    lastCalled = entrants;
    known = new Map(entrants.map(({ address }, index) => [address, entries[index]]));
    await Promise.race([Promise.all(entries.map(({ settled }) => settled)), pause(PATIENCE_MS)]);
    const [runners, absences] = [[], []];
    for (const [index, entry] of entries.entries()) {
      const { replay, absence } = entry;
      entry.isLate = true;
      if (replay?.recording) runners.push(new Runner(entrants[index], replay));
      else absences.push(`“${entrants[index].label}” ${replay ? `has no walk (${replay.note})` : absence}.`);
    }
    return { runners, absences };
  };
}
