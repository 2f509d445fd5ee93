// One robot on one ground, ready to be filmed: where to look at any time, and how much to take in.

import * as THREE from "three";

import { Recording } from "../recording.js";
import { groundHeight } from "./ground.js";
import { Skeleton } from "./skeleton.js";

const SMALLEST_RADIUS = 0.15; // metres, so that a bare core does not look like a giant
const STEADYING_SECONDS = 2;
const FRAMING_POSES = 30;
const WAY_ON_SCREEN = -0.45; // radians: to the right, and a little toward the camera

/** The path without the gait's wobble. The window narrows at the ends, so that the camera does not lag. */
function steadied({ path, frameSeconds }) {
  return path.map((_, frame) => {
    const span = Math.min(Math.round(STEADYING_SECONDS / frameSeconds), frame, path.length - 1 - frame);
    const near = path.slice(frame - span, frame + span + 1);
    return [0, 1, 2].map((axis) => near.reduce((sum, point) => sum + point[axis], 0) / near.length);
  });
}

export class Take {
  #focus;

  /** `scene` is a replay, or a description, whose robot stands at rest. */
  constructor(scene) {
    this.scene = scene;
    this.goals = scene.waypoints?.length ? scene.waypoints : [scene.target].filter(Boolean);
    this.skeleton = new Skeleton(scene);
    this.recording = scene.recording ? new Recording(scene) : null;
    this.duration = this.recording?.duration ?? 0;
    this.#focus = this.recording ? steadied(this.recording) : [this.#standAtRest()];
    this.framing = { radius: this.#radius(), turn: this.#turn() };
  }

  /** Pose the robot, and return the point to look at. */
  seek(seconds) {
    if (!this.recording) return new THREE.Vector3(...this.#focus[0]);
    this.skeleton.pose(this.recording, seconds);
    return new THREE.Vector3(...this.recording.sample(this.#focus, seconds));
  }

  #standAtRest() {
    const { boxes, terrain } = this.scene;
    const clearing = ({ centre: [x, y, z], size }) => groundHeight(terrain, x, y) + size[2] / 2 - z;
    const { position } = this.skeleton.root;
    position.z = Math.max(...boxes.map(clearing));
    const bounds = new THREE.Box3().setFromPoints(this.skeleton.parts.map((part) => part.position));
    return bounds.getCenter(new THREE.Vector3()).add(position).toArray();
  }

  #radius() {
    const place = new THREE.Vector3();
    const reaches = Array.from({ length: FRAMING_POSES }, (_, pose) => {
      const focus = this.seek((this.duration * pose) / (FRAMING_POSES - 1));
      const reach = (part, index) =>
        part.getWorldPosition(place).distanceTo(focus) + Math.hypot(...this.scene.boxes[index].size) / 2;
      return Math.max(...this.skeleton.parts.map(reach));
    });
    return Math.max(SMALLEST_RADIUS, ...reaches);
  }

  #turn() {
    const [target] = this.goals;
    if (this.scene.terrain.kind === "tilted") return -Math.PI / 2; // a slope shows best from the side
    if (target) return -WAY_ON_SCREEN - Math.atan2(target[1], target[0]);
    const [start, end] = [this.#focus[0], this.#focus.at(-1)];
    return WAY_ON_SCREEN - Math.atan2(end[1] - start[1], end[0] - start[0]);
  }
}
