// The body in 3D, to point at. Each free slot in sight has a marker over the canvas.

import * as THREE from "three";

import { html } from "../../dom.js";
import { createEasel, pixelRatio } from "../../studies/locomotion/easel.js";
import { createCamera, zoomButtons } from "../../studies/locomotion/scene/camera.js";
import { NO_WEBGL, createRenderer, paletteOf } from "../../studies/locomotion/scene/renderer.js";
import { Framing } from "./framing.js";
import { createModel, markerOf, outermost } from "./model.js";
import { isFree, keyOf } from "./spots.js";
import { onTap } from "./taps.js";

const CAMERA = {
  home: [-1.5, -2.5, 3.8],
  halfView: { wide: 0.22, high: 0.19 },
  freedom: { enablePan: true, maxTargetRadius: 1, minDistance: 0.6, maxPolarAngle: 0.95 * Math.PI },
};
const REACH = { mouse: 16, touch: 26 }; // pixels from a marker's centre
const LABEL = "The body in 3D. Arrow keys turn the view. To move about the body, use the list of modules.";

export class Bench {
  #canvas = html("canvas", { tabindex: 0, role: "img", "aria-label": LABEL });
  #layer = html("div", { class: "design-markers", "aria-hidden": "true" });
  #redraw = () => this.#easel.invalidate();
  #rebuild = () => {
    this.#isStale = true;
    this.#redraw();
  };
  #camera = createCamera(this.#canvas, this.#redraw, CAMERA);
  #renderer = createRenderer(this.#canvas);
  #framing = new Framing();
  #markers = [];
  #isStale = true;
  #element;
  #easel;
  #view;
  #model;
  #cursor;
  #pointed;
  #piece;

  constructor(element, { onChoose }) {
    const parts = this.#renderer
      ? [this.#canvas, this.#layer, zoomButtons(this.#camera)]
      : html("p", { class: "walker-message" }, `${NO_WEBGL} You can still build with the list of modules.`);
    this.#element = element.appendChild(html("div", { class: "walker-screen" }, parts));
    this.#easel = createEasel(this.#element, { draw: () => this.#draw(), onTheme: this.#rebuild });
    this.#canvas.style.touchAction = "none";
    this.#canvas.addEventListener("webglcontextrestored", this.#rebuild);
    this.#canvas.addEventListener("pointermove", (event) => this.#point(event.buttons ? undefined : this.#spotAt(event)));
    this.#canvas.addEventListener("pointerleave", () => this.#point());
    onTap(this.#canvas, (event) => {
      const spot = this.#spotAt(event);
      if (spot) onChoose(spot);
    });
  }

  show(view) {
    this.#view = view;
    this.#framing.fit(outermost(view), view.brick);
    this.#point();
    this.#rebuild();
  }

  select(spot) {
    this.#cursor = spot;
    this.#redraw();
  }

  /** The piece that a slot would get. */
  offer(piece) {
    this.#piece = piece;
    this.#redraw();
  }

  #point(spot) {
    if (spot === this.#pointed) return;
    this.#pointed = spot;
    this.#canvas.style.cursor = spot ? "pointer" : "";
    this.#redraw();
  }

  #spotAt(event) {
    const gap = ({ x, y }) => Math.hypot(x - event.offsetX, y - event.offsetY);
    const [marker] = this.#markers.filter(({ element }) => !element.hidden).sort((a, b) => gap(a) - gap(b));
    const module = this.#model?.firstOn(this.#camera.rayThrough(event).ray.applyMatrix4(this.#toBody())).spot;
    if (!marker) return module;
    // A near miss counts, unless it hits a module: in a crowded body none could otherwise be selected.
    const reach = module ? marker.size / 2 : (REACH[event.pointerType] ?? REACH.mouse);
    return gap(marker) <= reach ? marker.spot : module;
  }

  #toBody() {
    return this.#model.land.matrixWorld.clone().invert();
  }

  #draw() {
    const { clientWidth, clientHeight } = this.#element;
    if (!this.#renderer || !clientWidth || this.#renderer.getContext().isContextLost()) return;
    const [width, height] = [clientWidth, clientHeight].map((length) => Math.round(pixelRatio() * length));
    if (width !== this.#canvas.width || height !== this.#canvas.height) this.#renderer.setSize(width, height, false);
    this.#camera.fit(width / height);
    const outdated = this.#isStale ? this.#model : null;
    if (this.#isStale) this.#build();
    const framed = this.#framing.now();
    const offered = [this.#pointed, this.#cursor].find((spot) => spot && isFree(spot));
    this.#model.frame(framed);
    this.#model.mark(this.#cursor, offered, this.#piece);
    this.#renderer.render(this.#model.scene, this.#camera.camera);
    outdated?.dispose();
    this.#placeMarkers(offered, clientWidth, clientHeight);
    if (framed !== this.#framing.target) this.#redraw();
  }

  #build() {
    this.#isStale = false;
    this.#model = createModel(this.#view, this.#framing.target.radius, paletteOf(this.#element));
    this.#markers = this.#view.spots.filter(isFree).map((spot) => ({
      spot,
      place: markerOf(spot, this.#view),
      element: html("span", { "data-slot": keyOf(spot.path) }),
    }));
    this.#layer.replaceChildren(...this.#markers.map(({ element }) => element));
  }

  /** One that a module hides is not shown, or a click on that module would add a piece behind it. */
  #placeMarkers(offered, width, height) {
    const { camera } = this.#camera;
    const eye = camera.position.clone().applyMatrix4(this.#toBody());
    const brickPixels = (this.#view.brick * height) / (2 * Math.tan(THREE.MathUtils.degToRad(camera.fov / 2)));
    for (const marker of this.#markers) {
      const { spot, place, element } = marker;
      const { x, y, z } = this.#model.land.localToWorld(place.clone()).project(camera);
      const distance = eye.distanceTo(place);
      const isHidden = this.#model.firstOn(new THREE.Ray(eye, place.clone().sub(eye).normalize())).distance < distance;
      Object.assign(marker, { x: ((1 + x) * width) / 2, y: ((1 - y) * height) / 2 });
      marker.size = THREE.MathUtils.clamp((0.6 * brickPixels) / distance, 7, 24);
      element.hidden = z > 1 || (isHidden && spot !== offered);
      element.classList.toggle("offered", spot === offered);
      element.style.cssText = `left: ${marker.x}px; top: ${marker.y}px; --size: ${marker.size}px`;
    }
  }
}
