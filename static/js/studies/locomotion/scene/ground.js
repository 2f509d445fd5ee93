// The gridded ground. It is endless: a patch that fades at its rim moves along under the robot.

import * as THREE from "three";

export const GRID = 0.1; // metres between lines
const PATCH_TILES = 3;
const SHADOW = "vec3(0.44, 0.5, 0.6)"; // of the ground's light, where only the sky reaches it

const wrap = (value, count) => THREE.MathUtils.euclideanModulo(value, count);

/** The height under a point. Rough cells are split along the diagonal that the engines use. */
export function groundHeight({ heights, cell }, x, y) {
  if (!heights) return 0;
  const [column, row] = [Math.floor(x / cell), Math.floor(y / cell)];
  const [u, v] = [x / cell - column, y / cell - row];
  const at = (right, ahead) => heights[wrap(row + ahead, heights.length)][wrap(column + right, heights.length)];
  const side = u > v ? at(1, 0) : at(0, 1);
  return (1 - Math.max(u, v)) * at(0, 0) + Math.abs(u - v) * side + Math.min(u, v) * at(1, 1);
}

function roughPatch(terrain, tile) {
  const cells = PATCH_TILES * terrain.heights.length;
  const geometry = new THREE.PlaneGeometry(PATCH_TILES * tile, PATCH_TILES * tile, cells, cells);
  const { position } = geometry.attributes;
  for (let index = 0; index < position.count; index++) {
    position.setZ(index, groundHeight(terrain, position.getX(index), position.getY(index)));
  }
  const facets = geometry.toNonIndexed();
  facets.computeVertexNormals();
  return facets;
}

// Unlit but for shadows and slopes, so that level ground has exactly the page's colour.
const vertexShader = `
  #include <common>
  #include <shadowmap_pars_vertex>
  varying vec2 place;
  varying float relief;
  void main() {
    place = position.xy;
    relief = 1.0 + dot(normal.xy, vec2(-0.7, -0.3)) - 0.7 * length(normal.xy);
    vec3 transformedNormal = normalMatrix * normal;
    vec4 worldPosition = modelMatrix * vec4(position, 1.0);
    gl_Position = projectionMatrix * viewMatrix * worldPosition;
    #include <shadowmap_vertex>
  }`;

const fragmentShader = `
  #include <common>
  #include <lights_pars_begin>
  #include <shadowmap_pars_fragment>
  #include <shadowmask_pars_fragment>
  uniform vec3 ground, grid, sky;
  uniform vec2 centre;
  uniform float reach;
  varying vec2 place;
  varying float relief;
  void main() {
    vec2 cells = place / ${GRID};
    vec2 pixel = fwidth(cells);
    vec2 lines = (1.0 - min(abs(fract(cells - 0.5) - 0.5) / pixel, 1.0)) * saturate(1.0 - 5.0 * pixel);
    vec3 lit = mix(ground, grid, max(lines.x, lines.y)) * relief * mix(${SHADOW}, vec3(1.0), getShadowMask());
    gl_FragColor = vec4(mix(lit, sky, smoothstep(0.12 * reach, reach, distance(place, centre))), 1.0);
    #include <colorspace_fragment>
  }`;

/** `reach` is how far from the robot the ground can be seen, in metres. */
export function createGround(terrain, reach, colour) {
  const tile = terrain.heights ? terrain.cell * terrain.heights.length : GRID;
  const uniforms = {
    ...THREE.UniformsUtils.clone(THREE.UniformsLib.lights),
    ...Object.fromEntries(["ground", "grid", "sky"].map((name) => [name, { value: colour(name) }])),
    centre: { value: new THREE.Vector2() },
    reach: { value: terrain.heights ? Math.min(reach, tile) : reach },
  };
  const mesh = new THREE.Mesh(
    terrain.heights ? roughPatch(terrain, tile) : new THREE.CircleGeometry(reach + tile, 24),
    new THREE.ShaderMaterial({ uniforms, vertexShader, fragmentShader, lights: true }),
  );
  mesh.receiveShadow = true;

  function centreOn({ x, y }) {
    mesh.position.set(tile * Math.round(x / tile), tile * Math.round(y / tile), 0);
    uniforms.centre.value.set(x, y).sub(mesh.position);
  }

  return { mesh, centreOn };
}
