// What is drawn on the ground: the trail, the start and the places to reach.

import * as THREE from "three";

import { groundHeight } from "./ground.js";

const CORNERS_PER_STROKE = 6;
const MOST_DASHES = 2000; // between two flags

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

function dashes([from, to], length) {
  const [start, end] = [new THREE.Vector2(...from), new THREE.Vector2(...to)];
  const count = THREE.MathUtils.clamp(Math.round(start.distanceTo(end) / length), 1, 2 * MOST_DASHES);
  const way = Array.from({ length: count + 1 }, (_, index) => start.clone().lerp(end, index / count).toArray());
  return steps(way).filter((_, index) => index % 2);
}

function flag([x, y], terrain, height, colour) {
  const pole = new THREE.BoxGeometry(1 / 30, 1 / 30, 1).translate(0, 0, 0.5);
  const pennant = new THREE.CircleGeometry(0.24, 3).rotateX(Math.PI / 2).translate(0.12, 0, 0.79);
  const group = new THREE.Group().add(paint(pole, colour), paint(pennant, colour));
  group.position.set(x, y, groundHeight(terrain, x, y));
  group.scale.setScalar(height);
  return group;
}

/** A flag at each place, and a dashed way through them from the start, since they are mostly out of sight. */
export function createGoals(places, terrain, width, colour) {
  const way = steps([[0, 0], ...places]).flatMap((leg) => dashes(leg, 8 * width));
  const rings = places.flatMap((place) => [...ring(place, 10 * width), ...ring(place, 20 * width)]);
  const lines = paint(strokes([...way, ...rings], terrain, width / 1.5), colour("target"));
  return new THREE.Group().add(lines, ...places.map((place) => flag(place, terrain, 40 * width, colour("target"))));
}
