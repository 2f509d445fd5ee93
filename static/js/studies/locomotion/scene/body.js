// The robot's boxes, hung on its skeleton.

import * as THREE from "three";

import { kindOf } from "../words.js";
import { release } from "./renderer.js";

const LARGEST_ROUNDING = 0.004; // metres
const EDGE_SHADE = 0.55; // how far an edge's colour goes from the fill to the outline
const FADED = 0.55; // how far the other modules go to the ground's colour while some are lit

/** A box whose edges are rounded, and shaded so that neighbours of one colour stay apart. */
function roundedBox(size, fill, outline) {
  const radius = Math.min(LARGEST_ROUNDING, Math.min(...size) / 5);
  const geometry = new THREE.BoxGeometry(3, 3, 3, 3, 3, 3);
  const { position, normal } = geometry.attributes;
  const edge = fill.clone().lerp(outline, EDGE_SHADE);
  const colours = [];
  for (let index = 0; index < position.count; index++) {
    const corner = new THREE.Vector3().fromBufferAttribute(position, index).toArray();
    const outward = new THREE.Vector3(...corner.map(Math.trunc));
    colours.push(...(outward.lengthSq() > 1 ? edge : fill));
    const inner = new THREE.Vector3(...corner.map((value, axis) => Math.sign(value) * (size[axis] / 2 - radius)));
    normal.setXYZ(index, ...outward.normalize());
    position.setXYZ(index, ...inner.addScaledVector(outward, radius));
  }
  return geometry.setAttribute("color", new THREE.Float32BufferAttribute(colours, 3));
}

/** Points to the robot's front, as in its picture. */
function arrow(core, colour) {
  const corners = [
    [0, 0.27],
    [-0.2, -0.2],
    [0, -0.09],
    [0.2, -0.2],
  ].map(([x, y]) => new THREE.Vector2(x * core.size[0], y * core.size[1]));
  const mesh = new THREE.Mesh(
    new THREE.ShapeGeometry(new THREE.Shape(corners)),
    new THREE.MeshBasicMaterial({ color: colour }),
  );
  mesh.position.z = core.size[2] / 2 + 0.0003;
  return mesh;
}

export function createBody(boxes, skeleton, colour) {
  const finish = { vertexColors: true, shininess: 40, specular: 0x222222 };
  const plain = new THREE.MeshPhongMaterial(finish);
  const faded = new THREE.MeshPhongMaterial({ ...finish, emissive: colour("ground"), emissiveIntensity: FADED });
  faded.color.setScalar(1 - FADED);

  const shapes = new Map();
  const meshes = boxes.map((box, index) => {
    const kind = kindOf(box);
    const key = `${kind} ${box.size}`;
    if (!shapes.has(key)) shapes.set(key, roundedBox(box.size, colour(kind), colour(`${kind}-outline`)));
    const mesh = new THREE.Mesh(shapes.get(key), plain);
    mesh.castShadow = true;
    mesh.userData.module = box.module;
    skeleton.parts[index].clear().add(mesh);
    return mesh;
  });
  meshes[0].add(arrow(boxes[0], colour("core-outline").lerp(colour("core"), 0.25)));

  return {
    light(modules) {
      for (const mesh of meshes)
        mesh.material = !modules.length || modules.includes(mesh.userData.module) ? plain : faded;
    },
    moduleAt: (raycaster) => raycaster.intersectObjects(meshes, false)[0]?.object.userData.module,

    /** Another body may have taken over the skeleton by now, so its scene cannot do this. */
    dispose() {
      for (const mesh of meshes) release(mesh);
      for (const material of [plain, faded]) material.dispose();
    },
  };
}
