// Daylight, and a sun whose shadow covers one robot.

import * as THREE from "three";

const SUN = new THREE.Vector3(-1.5, -0.7, 3); // in radii, from the robot

/** The shadow is `pixels` wide, and covers a sphere of this radius around where it is aimed. */
export function createLights(radius, pixels) {
  const sun = new THREE.DirectionalLight(0xfff6ea, 2.1);
  sun.castShadow = true;
  sun.shadow.radius = pixels / 128;
  sun.shadow.mapSize.setScalar(pixels);
  const edge = 1.1 * radius;
  Object.assign(sun.shadow.camera, { left: -edge, right: edge, top: edge, bottom: -edge, near: 2 * radius, far: 7 * radius });
  const daylight = new THREE.HemisphereLight(0xf4f8ff, 0x70747c, 1.9);
  daylight.position.set(0.3, -0.4, 1);

  function aimAt(point) {
    sun.target.position.copy(point);
    sun.position.copy(point).addScaledVector(SUN, radius);
  }

  aimAt(new THREE.Vector3());
  return { parts: [sun, sun.target, daylight], aimAt };
}
