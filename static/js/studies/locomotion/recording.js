// A recorded trial, unpacked. lab/physics/recording.py defines the format.

const bytes = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

/** A row of numbers for each frame. */
function unpack({ columns, scale, int16 }, frames) {
  const values = Float32Array.from(new Int16Array(bytes(int16).buffer), (value) => value * scale);
  return Array.from({ length: frames }, (_, frame) => values.subarray(frame * columns, (frame + 1) * columns));
}

export class Recording {
  #contacts;

  /** From a replay. One that names no tracked point was scored by its centre of mass. */
  constructor({ recording, tracked_point }) {
    const { frames, frame_seconds, positions, rotations, angles, path, contacts } = recording;
    this.frames = frames;
    this.frameSeconds = frame_seconds;
    this.duration = (frames - 1) * frame_seconds;
    this.positions = unpack(positions, frames);
    this.rotations = unpack(rotations, frames);
    this.angles = unpack(angles, frames);
    this.path = unpack(path, frames); // of the centre of mass
    this.tracked =
      tracked_point === "core" ? { name: "core", path: this.positions } : { name: "centre of mass", path: this.path };
    this.#contacts = { columns: contacts.columns, bits: bytes(contacts.bits) };
  }

  /** The frames on either side of a time, and how far it lies from the one to the other. */
  around(seconds) {
    const place = Math.min(seconds / this.frameSeconds, this.frames - 1);
    const before = Math.floor(place);
    return { before, after: Math.ceil(place), share: place - before };
  }

  /** A track's row at any time. */
  sample(track, seconds) {
    const { before, after, share } = this.around(seconds);
    return Array.from(track[before], (value, column) => value + share * (track[after][column] - value));
  }

  touches(frame, module) {
    const bit = frame * this.#contacts.columns + module;
    return Boolean((this.#contacts.bits[bit >> 3] >> (bit & 7)) & 1);
  }
}
