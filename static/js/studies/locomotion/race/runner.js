// A robot in a race. It is turned together with its ground, so that its net path runs along x from the origin.

import * as THREE from "three";

import { Take } from "../scene/take.js";

const MEASURED_POSES = 120;
const ELEVATION = THREE.MathUtils.degToRad(38);

/** Which way is up on the screen. The camera looks across the lanes from above, with no perspective. */
export const UP = new THREE.Vector3(0, Math.sin(ELEVATION), Math.cos(ELEVATION));

export class Runner {
  #start;

  constructor(entrant, replay) {
    this.entrant = entrant;
    this.replay = replay;
    this.take = new Take(replay);
    this.duration = this.take.duration;
    const { path } = this.take.recording.tracked;
    const [start, end] = [path[0], path.at(-1)];
    this.#start = new THREE.Vector3(start[0], start[1], 0);
    this.heading = Math.atan2(end[1] - start[1], end[0] - start[0]);
    /** From the ground's own coordinates to the lane's. */
    this.toLane = new THREE.Matrix4().makeRotationZ(-this.heading).multiply(new THREE.Matrix4().makeTranslation(this.#start.clone().negate()));
    this.sweep = this.#sweep();
  }

  /** How far its tracked point has come down the lane, in metres. */
  distanceAt(seconds) {
    const { recording } = this.take;
    return new THREE.Vector3(...recording.sample(recording.tracked.path, seconds)).applyMatrix4(this.toLane).x;
  }

  /** Its average speed down the lane so far, in cm/s. */
  speedAt(seconds) {
    return seconds && (100 * this.distanceAt(seconds)) / Math.min(seconds, this.duration);
  }

  /** Pose the robot, and return where in the lane it is, without the gait's wobble. */
  seek(seconds) {
    return this.take.seek(seconds).applyMatrix4(this.toLane);
  }

  /** All that it ever covers, as the camera sees it. */
  #sweep() {
    const [sweep, place] = [new THREE.Box2(), new THREE.Vector3()];
    for (let pose = 0; pose <= MEASURED_POSES; pose++) {
      this.take.seek((this.duration * pose) / MEASURED_POSES);
      for (const [index, part] of this.take.skeleton.parts.entries()) {
        part.getWorldPosition(place).applyMatrix4(this.toLane);
        const size = new THREE.Vector2().setScalar(Math.hypot(...this.replay.boxes[index].size));
        sweep.union(new THREE.Box2().setFromCenterAndSize(new THREE.Vector2(place.x, place.dot(UP)), size));
      }
    }
    return sweep;
  }
}

/** Each runner's place at a time. Those level to a millimetre share one, and an artefact has none. */
export function placesAt(runners, seconds) {
  const paces = runners.map((runner) => !runner.entrant.artefact && Math.round(runner.speedAt(seconds) * seconds * 10));
  return paces.map((own) => (own === false ? null : 1 + paces.filter((other) => other !== false && other > own).length));
}
