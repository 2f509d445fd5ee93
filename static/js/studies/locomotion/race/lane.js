// One lane in 3D: its runner, the runner's trail and ground, and a camera of the race's scale.

import * as THREE from "three";

import { createBody } from "../scene/body.js";
import { createLights } from "../scene/lights.js";
import { createTrail } from "../scene/marks.js";
import { release } from "../scene/renderer.js";
import { UP } from "./runner.js";
import { createStrip } from "./strip.js";

const SHADOW_PIXELS = 256;
const TRAIL_PIXELS = 2.5;
const DEPTH = 100; // metres that the camera sees, before and behind the lane

/** `height` is the lane's, in the layout's pixels. */
export function createLane(runner, { scale, span, start, end }, height, colour) {
  const { take, replay, toLane, sweep, entrant } = runner;
  const { radius } = take.framing;
  const [bottom, top] = [-1, 1].map((side) => (sweep.min.y + sweep.max.y + (side * height) / scale) / 2);
  const camera = new THREE.OrthographicCamera(0, span, top, bottom, -DEPTH, DEPTH);
  camera.rotation.x = Math.atan2(UP.z, UP.y);

  const body = createBody(replay.boxes, take.skeleton, colour);
  const trail = createTrail(take.recording, replay.terrain, TRAIL_PIXELS / scale, () => entrant.colour);
  const turned = new THREE.Group().add(take.skeleton.root, trail.mesh);
  turned.applyMatrix4(toLane);
  const highest = Math.max(0, ...(replay.terrain.heights?.flat() ?? []));
  const area = new THREE.Box2(new THREE.Vector2(start, (bottom - highest) / UP.y), new THREE.Vector2(end, top / UP.y));
  const strip = createStrip(replay.terrain, toLane, area, radius);
  const lights = createLights(radius, SHADOW_PIXELS);
  const scene = new THREE.Scene().add(turned, strip.group, ...lights.parts);

  /** Returns how far down the lane the robot is. */
  function seek(seconds) {
    const focus = runner.seek(seconds);
    lights.aimAt(focus);
    strip.follow(focus);
    trail.drawUpTo(seconds);
    return focus.x;
  }

  function dispose() {
    release(scene);
    body.dispose();
  }

  return { scene, camera, seek, dispose };
}
