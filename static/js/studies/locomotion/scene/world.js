// The lit scene. The world moves and scales so that the robot always fills the unit sphere,
// which lets the camera, the user's orbit and the sun's shadow stay as they are.

import * as THREE from "three";

import { createBody } from "./body.js";
import { createGround } from "./ground.js";
import { createTarget, createTrail } from "./marks.js";

const SIGHT = 5.5; // in robot radii, as is the next
const TRAIL_WIDTH = 0.015;

function createSun() {
  const sun = new THREE.DirectionalLight(0xfff6ea, 2.1);
  sun.position.set(-1.5, -0.7, 3);
  sun.castShadow = true;
  sun.shadow.radius = 4;
  sun.shadow.mapSize.setScalar(512);
  Object.assign(sun.shadow.camera, { left: -1.1, right: 1.1, top: 1.1, bottom: -1.1, near: 2, far: 7 });
  return sun;
}

/** `colour(name)` gives one of the colours of locomotion.css. */
export function createWorld(take, { radius, turn }, colour) {
  const { boxes, terrain, target } = take.scene;
  const body = createBody(boxes, take.skeleton, colour);
  const ground = createGround(terrain, SIGHT * radius, colour);
  const trail = take.recording && createTrail(take.recording, terrain, TRAIL_WIDTH * radius, colour);

  const land = new THREE.Group().add(take.skeleton.root, ground.mesh);
  if (trail) land.add(trail.mesh);
  if (target) land.add(createTarget(target, terrain, TRAIL_WIDTH * radius, colour));
  const turntable = new THREE.Group().add(land);
  turntable.rotation.set(terrain.slope ?? 0, 0, turn, "ZXY");
  turntable.scale.setScalar(1 / radius);

  const sun = createSun();
  const daylight = new THREE.HemisphereLight(0xf4f8ff, 0x70747c, 1.9);
  daylight.position.set(0.3, -0.4, 1);
  const scene = new THREE.Scene().add(turntable, sun, daylight);
  scene.background = colour("sky");

  function seek(seconds) {
    const focus = take.seek(seconds);
    land.position.copy(focus).negate();
    ground.centreOn(focus);
    trail?.drawUpTo(seconds);
  }

  function dispose() {
    scene.traverse(({ geometry, material }) => [geometry, material].forEach((held) => held?.dispose()));
    for (const held of [sun, ...body.materials]) held.dispose();
  }

  return { scene, seek, light: body.light, moduleAt: body.moduleAt, dispose };
}
