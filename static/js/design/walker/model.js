// The body at rest in its lit scene, with the cursor, overlaps and a ghost of the next piece.

import * as THREE from "three";

import { createBody } from "../../studies/locomotion/scene/body.js";
import { createGround } from "../../studies/locomotion/scene/ground.js";
import { createLights } from "../../studies/locomotion/scene/lights.js";
import { release } from "../../studies/locomotion/scene/renderer.js";
import { Skeleton } from "../../studies/locomotion/scene/skeleton.js";
import { isFree, isWithin } from "./spots.js";

const SIGHT = 4; // in radii
const SHADOW_PIXELS = 1024;
// From a slot to its marker, in bricks. The core is tall enough to hide a nearer one.
const MARKER_GAP = { ofCore: 0.7, other: 0.45 };
const RIM = 0.006; // metres
// Only a hint of each shape, in bricks: across, across and outward.
const GHOSTS = { brick: [0.95, 0.95, 1], hinge: [0.5, 0.5, 1], sideways: [0.5, 0.5, 1], sensor: [0.6, 0.6, 0.2] };

const vector = (values) => new THREE.Vector3(...values);
const boundsOf = ({ centre, size }) => new THREE.Box3().setFromCenterAndSize(vector(centre), vector(size));

/** Where a free slot is pointed at. */
export function markerOf({ path, mount, outward }, { brick }) {
  const gap = path.length === 1 ? MARKER_GAP.ofCore : MARKER_GAP.other;
  return vector(mount).addScaledVector(vector(outward), gap * brick);
}

/** Points that must be in view. */
export const outermost = (view) => [
  ...view.boxes.map(boundsOf).flatMap(({ min, max }) => [min, max]),
  ...view.spots.filter(isFree).map((spot) => markerOf(spot, view)),
];

/** As in a replay, the world moves and scales so that what is framed fills the unit sphere. */
export function createModel(view, radius, colour) {
  const skeleton = new Skeleton({ boxes: view.boxes.map((box) => ({ ...box, link: 0 })), hinges: [] });
  const body = createBody(view.boxes, skeleton, colour);
  const ground = createGround({}, SIGHT * radius, colour);
  const floor = new THREE.Group().add(ground.mesh);
  floor.position.z = Math.min(...view.boxes.map((box) => boundsOf(box).min.z)) - RIM;
  const land = new THREE.Group().add(skeleton.root, floor);
  const scene = new THREE.Scene().add(land, ...createLights(1, SHADOW_PIXELS).parts);
  scene.background = colour("sky");

  const cube = new THREE.BoxGeometry();
  const paint = (name, options) => new THREE.MeshBasicMaterial({ color: colour(name), transparent: true, ...options });
  const paints = {
    cursor: paint("trail", { side: THREE.BackSide }),
    limb: paint("trail", { side: THREE.BackSide, opacity: 0.35 }),
    overlap: paint("overlap", { opacity: 0.4, depthTest: false }),
  };
  const around = ({ centre, size }, material) => {
    const shell = new THREE.Mesh(cube, material);
    shell.position.set(...centre);
    shell.scale.set(...size).addScalar(RIM);
    return shell;
  };
  const spots = new Map(view.spots.map((spot) => [spot.module, spot]));
  const solids = view.boxes.map((box) => ({ box, spot: spots.get(box.module), bounds: boundsOf(box), rim: around(box, paints.limb) }));
  const overlaps = solids.filter(({ spot }) => spot.overlaps).map(({ box }) => around(box, paints.overlap));
  const ghostOf = (kind, place) => {
    const mesh = new THREE.Mesh(cube, new THREE.MeshPhongMaterial({ color: colour(kind), transparent: true, opacity: 0.55 }));
    mesh.scale.set(...GHOSTS[kind]);
    mesh.position.z = place + GHOSTS[kind][2] / 2;
    return mesh;
  };
  const ghosts = new Map(view.pieces.map(({ name, kinds }) => [name, new THREE.Group().add(...kinds.map(ghostOf))]));
  land.add(...ghosts.values(), ...overlaps, ...solids.map(({ rim }) => rim));

  return {
    scene,
    land,

    frame({ centre, radius }) {
      land.scale.setScalar(1 / radius);
      land.position.copy(centre).multiplyScalar(-1 / radius);
      ground.centreOn(centre);
    },

    mark(cursor, offered, piece) {
      for (const { spot, rim } of solids) {
        rim.visible = spot === cursor || (cursor.path.length > 0 && isWithin(spot, cursor));
        rim.material = spot === cursor ? paints.cursor : paints.limb;
      }
      for (const [name, ghost] of ghosts) ghost.visible = Boolean(offered) && name === piece;
      if (!offered) return;
      const ghost = ghosts.get(piece);
      ghost.position.set(...offered.mount);
      ghost.quaternion.setFromUnitVectors(vector([0, 0, 1]), vector(offered.outward));
      ghost.scale.setScalar(view.brick);
    },

    /** The first module on a ray, and how far along it, both in the body's own frame. */
    firstOn(ray) {
      let first = { distance: Infinity };
      const point = new THREE.Vector3();
      for (const { spot, bounds } of solids) {
        const distance = ray.intersectBox(bounds, point)?.distanceTo(ray.origin);
        if (distance < first.distance) first = { spot, distance };
      }
      return first;
    },

    dispose() {
      release(scene);
      body.dispose();
      for (const material of Object.values(paints)) material.dispose();
    },
  };
}
