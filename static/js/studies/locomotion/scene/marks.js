// What is drawn on the ground: the trail, the start and the target.

import * as THREE from "three";

import { groundHeight } from "./ground.js";

const CORNERS_PER_STROKE = 6;
const DASH = 0.025; // metres
const FLAG_HEIGHT = 0.12;

const paint = (geometry, color) =>
  new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ color, side: THREE.DoubleSide }));

/** Flat strokes that lie on the ground, each from one point to another. WebGL's own lines are a pixel wide. */
function strokes(pairs, terrain, width) {
  const corners = pairs.flatMap((pair) => {
    const [from, to] = pair.map(([x, y]) => new THREE.Vector2(x, y));
    const along = to
      .clone()
      .sub(from)
      .setLength(width / 2);
    const across = new THREE.Vector2(-along.y, along.x);
    const ends = [from.addScaledVector(along, -0.5), to.addScaledVector(along, 0.5)];
    const [a, b, c, d] = ends.flatMap((end) => [end.clone().add(across), end.clone().sub(across)]);
    return [a, b, c, b, d, c].map(({ x, y }) => new THREE.Vector3(x, y, groundHeight(terrain, x, y) + width / 4));
  });
  return new THREE.BufferGeometry().setFromPoints(corners);
}

const steps = (points) => points.slice(1).map((point, index) => [points[index], point]);

function ring([x, y], radius) {
  const angles = Array.from({ length: 33 }, (_, index) => (index * Math.PI) / 16);
  return steps(angles.map((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]));
}

/** The way that the tracked point has come, from a ring at the start. */
export function createTrail(recording, terrain, width, colour) {
  const { path } = recording.tracked;
  const start = ring(path[0], 4 * width);
  const mesh = paint(strokes([...start, ...steps(path)], terrain, width), colour("trail"));
  function drawUpTo(seconds) {
    mesh.geometry.setDrawRange(0, CORNERS_PER_STROKE * (start.length + recording.around(seconds).before));
  }
  return { mesh, drawUpTo };
}

/** A flag, and a dashed line to it from the start, since it is mostly out of sight. */
export function createTarget([x, y], terrain, width, colour) {
  const count = Math.max(1, Math.round(Math.hypot(x, y) / DASH));
  const way = Array.from({ length: count + 1 }, (_, index) => [(x * index) / count, (y * index) / count]);
  const dashes = steps(way).filter((_, index) => index % 2);
  const lines = strokes([...dashes, ...ring([x, y], 0.03), ...ring([x, y], 0.06)], terrain, width / 1.5);
  const pole = new THREE.BoxGeometry(0.004, 0.004, FLAG_HEIGHT).translate(0, 0, FLAG_HEIGHT / 2);
  const pennant = new THREE.CircleGeometry(0.028, 3).rotateX(Math.PI / 2).translate(0.014, 0, FLAG_HEIGHT - 0.025);
  const flag = new THREE.Group().add(paint(pole, colour("target")), paint(pennant, colour("target")));
  flag.position.set(x, y, groundHeight(terrain, x, y));
  return new THREE.Group().add(paint(lines, colour("target")), flag);
}
