// A camera that the user can orbit, without taking over the page's scrolling.

import * as THREE from "three";
import { OrbitControls } from "three/OrbitControls";

import { html } from "../../../dom.js";

const HOME = [0, -3.7, 2];
const HALF_VIEW = { wide: 0.255, high: 0.175 }; // tangents that the view must at least span
const TURN = Math.PI / 12;
const ZOOM = 0.8;

export function zoomButtons({ zoomIn, zoomOut }) {
  const zoom = (label, sign, onclick) =>
    html("button", { type: "button", class: "quiet", "aria-label": label, title: label, onclick }, sign);
  return html("div", { class: "walker-zoom" }, zoom("Zoom in", "+", zoomIn), zoom("Zoom out", "−", zoomOut));
}

/** `freedom` overrides the limits of its OrbitControls. */
export function createCamera(canvas, onChange, { home = HOME, halfView = HALF_VIEW, freedom } = {}) {
  const camera = new THREE.PerspectiveCamera(30, 1, 0.3, 40);
  camera.up.set(0, 0, 1);
  camera.position.set(...home);

  // A plain wheel scrolls the page. With Ctrl, which is also how a pinch arrives, it zooms.
  canvas.addEventListener("wheel", (event) => event.ctrlKey || event.stopImmediatePropagation(), { passive: true });
  const controls = new OrbitControls(camera, canvas);
  Object.assign(controls, { enablePan: false, minDistance: 2, maxDistance: 14, maxPolarAngle: 0.47 * Math.PI }, freedom);
  controls.addEventListener("change", onChange);
  canvas.style.touchAction = "pan-y";

  const zoomIn = () => controls.dollyIn(ZOOM);
  const zoomOut = () => controls.dollyOut(ZOOM);
  const keys = {
    ArrowLeft: () => controls.rotateLeft(TURN),
    ArrowRight: () => controls.rotateLeft(-TURN),
    ArrowUp: () => controls.rotateUp(TURN / 2),
    ArrowDown: () => controls.rotateUp(-TURN / 2),
    "+": zoomIn,
    "-": zoomOut,
  };
  canvas.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });

  function fit(aspect) {
    camera.aspect = aspect;
    camera.fov = THREE.MathUtils.radToDeg(2 * Math.atan(Math.max(halfView.high, halfView.wide / aspect)));
    camera.updateProjectionMatrix();
  }

  function rayThrough({ offsetX, offsetY }) {
    const raycaster = new THREE.Raycaster();
    const point = new THREE.Vector2((2 * offsetX) / canvas.clientWidth - 1, 1 - (2 * offsetY) / canvas.clientHeight);
    raycaster.setFromCamera(point, camera);
    return raycaster;
  }

  return { camera, fit, rayThrough, zoomIn, zoomOut, dispose: () => controls.dispose() };
}
