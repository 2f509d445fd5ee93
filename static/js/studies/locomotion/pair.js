// What a transfer test plays its replays with.

export { createPair } from "./panels/pair.js";
