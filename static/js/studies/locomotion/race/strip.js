// A lane's ground: a strip of the very ground that its robot walked on. It is clear but for its shading.

import * as THREE from "three";

import { groundHeight } from "../scene/ground.js";

const SHADOW = 0.3; // opacity
// A cell's two triangles, as `groundHeight` splits it.
const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];

/** The facets under an area of the lane, in the lane's coordinates. */
function facets(terrain, toLane, area) {
  const { cell } = terrain;
  const toGround = toLane.clone().invert();
  const { min, max } = area.clone().expandByScalar(cell);
  const cells = new Map();
  for (let along = min.x; along <= max.x; along += cell / 2) {
    for (let across = min.y; across <= max.y; across += cell / 2) {
      const { x, y } = new THREE.Vector3(along, across, 0).applyMatrix4(toGround).divideScalar(cell).floor();
      cells.set(`${x} ${y}`, [x, y]);
    }
  }
  const points = [...cells.values()].flatMap(([column, row]) =>
    CORNERS.map(([right, ahead]) => {
      const [x, y] = [(column + right) * cell, (row + ahead) * cell];
      return new THREE.Vector3(x, y, groundHeight(terrain, x, y)).applyMatrix4(toLane);
    }),
  );
  return new THREE.BufferGeometry().setFromPoints(points);
}

/** Darker where it leans from the sun. It also hides what is behind a bump. */
function relief(geometry) {
  geometry.computeVertexNormals();
  const { normal } = geometry.attributes;
  const shade = (index) => THREE.MathUtils.clamp(0.1 + 0.55 * normal.getX(index) + 0.3 * normal.getY(index), 0, 0.5);
  const colours = Array.from({ length: normal.count }, (_, index) => [0, 0, 0, shade(index)]).flat();
  geometry.setAttribute("color", new THREE.Float32BufferAttribute(colours, 4));
  return new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ vertexColors: true, blending: THREE.NoBlending }));
}

/** `area` is all of the lane that can come into view, and `radius` the robot's. */
export function createStrip(terrain, toLane, area, radius) {
  const geometry = terrain.heights ? facets(terrain, toLane, area) : new THREE.PlaneGeometry(3 * radius, 3 * radius);
  const shadow = new THREE.Mesh(geometry, new THREE.ShadowMaterial({ color: 0x0b1a30, opacity: SHADOW }));
  shadow.receiveShadow = true;
  const group = new THREE.Group().add(shadow);
  if (terrain.heights) group.add(relief(geometry));

  function follow({ x, y }) {
    if (!terrain.heights) shadow.position.set(x, y, 0);
  }

  return { group, follow };
}
