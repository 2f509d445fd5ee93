// What the bench takes in. It holds still while the body fits, so that slots stay under the pointer.

import * as THREE from "three";

import { wantsStillness } from "../../studies/locomotion/playback.js";

const ROOM = 1.12; // around a body that has just been framed
const SMALLEST_RADIUS = 4.2; // bricks
const SQUAT = 0.8; // a body seldom reaches the corners of its box
const GLIDE_MS = 280;

export class Framing {
  #from;
  #since = -Infinity;
  target;

  fit(extent, brick) {
    const { center, radius } = extent.getBoundingSphere(new THREE.Sphere());
    const wanted = { centre: center, radius: Math.max(ROOM * SQUAT * radius, SMALLEST_RADIUS * brick) };
    const held = this.target;
    const reach = held && center.distanceTo(held.centre) + SQUAT * radius;
    if (held && reach <= held.radius && wanted.radius > 0.7 * held.radius) return;
    this.#from = held && this.now();
    this.#since = held && !wantsStillness() ? performance.now() : -Infinity;
    this.target = wanted;
  }

  now() {
    const share = THREE.MathUtils.smoothstep(performance.now() - this.#since, 0, GLIDE_MS);
    if (share === 1) return this.target;
    return {
      centre: this.#from.centre.clone().lerp(this.target.centre, share),
      radius: THREE.MathUtils.lerp(this.#from.radius, this.target.radius, share),
    };
  }
}
