// What the bench takes in. It holds still while the body fits, so that slots stay under the pointer.

import * as THREE from "three";

import { wantsStillness } from "../../studies/locomotion/playback.js";

const ROOM = 1.12; // around a body that has just been framed
const SMALLEST_RADIUS = 4.2; // bricks
const EMPTIEST = 0.7; // a body that has shrunk further is framed anew
const GLIDE_MS = 280;

export class Framing {
  #from;
  #since = -Infinity;
  target;

  fit(points, brick) {
    const { center, radius } = new THREE.Sphere().setFromPoints(points);
    const wanted = { centre: center, radius: Math.max(ROOM * radius, SMALLEST_RADIUS * brick) };
    const held = this.target;
    const holdsAll = held && points.every((point) => point.distanceTo(held.centre) <= held.radius);
    if (holdsAll && wanted.radius > EMPTIEST * held.radius) return;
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
