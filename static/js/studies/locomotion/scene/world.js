// The lit scene. The world moves and scales so that the robot always fills the unit sphere,
// which lets the camera, the user's orbit and the sun's shadow stay as they are.

import * as THREE from "three";

import { createBody } from "./body.js";
import { createGround } from "./ground.js";
import { createLights } from "./lights.js";
import { createGoals, createTrail } from "./marks.js";
import { release } from "./renderer.js";

const SIGHT = 5.5; // in robot radii, as is the next
const TRAIL_WIDTH = 0.015;
const SHADOW_PIXELS = 512;

/** `colour(name)` gives one of the colours of locomotion.css. */
export function createWorld(take, { radius, turn }, colour) {
  const { boxes, terrain } = take.scene;
  const body = createBody(boxes, take.skeleton, colour);
  const ground = createGround(terrain, SIGHT * radius, colour);
  const trail = take.recording && createTrail(take.recording, terrain, TRAIL_WIDTH * radius, colour);

  const land = new THREE.Group().add(take.skeleton.root, ground.mesh);
  if (trail) land.add(trail.mesh);
  if (take.goals.length) land.add(createGoals(take.goals, terrain, TRAIL_WIDTH * radius, colour));
  const turntable = new THREE.Group().add(land);
  turntable.rotation.set(terrain.slope ?? 0, 0, turn, "ZXY");
  turntable.scale.setScalar(1 / radius);

  const scene = new THREE.Scene().add(turntable, ...createLights(1, SHADOW_PIXELS).parts);
  scene.background = colour("sky");

  function seek(seconds) {
    const focus = take.seek(seconds);
    land.position.copy(focus).negate();
    ground.centreOn(focus);
    trail?.drawUpTo(seconds);
  }

  function dispose() {
    release(scene);
    body.dispose();
  }

  return { scene, seek, light: body.light, moduleAt: body.moduleAt, dispose };
}
