// A canvas that shows a take. It draws only while it is in sight and something has changed.

import * as THREE from "three";

import { html } from "../../dom.js";
import { createCamera } from "./scene/camera.js";
import { GRID } from "./scene/ground.js";
import { createWorld } from "./scene/world.js";
import { groundText, lengthText } from "./words.js";

const NO_WEBGL = "The 3D view needs WebGL 2, which this browser lacks or has turned off.";
const FRAME_MS_WITHOUT_GPU = 60; // the workers may be on the same cores
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

function hasGpu(context) {
  // Firefox names the renderer openly, and warns against the extension that the others need.
  const open = context.getParameter(context.RENDERER);
  const details = open.startsWith("WebKit") && context.getExtension("WEBGL_debug_renderer_info");
  return !/swiftshader|llvmpipe|basic render/i.test(
    details ? context.getParameter(details.UNMASKED_RENDERER_WEBGL) : open,
  );
}

function createRenderer(canvas) {
  const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
  if (!context) return null;
  const renderer = new THREE.WebGLRenderer({ canvas, context });
  renderer.shadowMap.enabled = true;
  return Object.assign(renderer, { frameMs: hasGpu(context) ? 0 : FRAME_MS_WITHOUT_GPU });
}

export class Screen {
  #canvas = html("canvas", {
    tabindex: 0,
    role: "img",
    "aria-label": "The robot in 3D. Arrow keys turn the view; plus and minus zoom.",
  });
  #scale = html("span", { class: "walker-scale" });
  #view = createCamera(this.#canvas, () => this.#invalidate());
  #sight = new IntersectionObserver((entries) => {
    this.#inSight = entries.at(-1).isIntersecting;
    this.#invalidate();
  });
  #size = new ResizeObserver(() => this.#inSight && this.draw());
  #rebuild = () => {
    this.#world?.dispose();
    this.#take?.skeleton.parts.forEach((part) => part.clear());
    this.#world = null;
    this.#invalidate();
  };
  #renderer; // made when first needed; null if there is no WebGL
  #take;
  #framing;
  #world;
  #seconds = 0;
  #lit = [];
  #inSight = false;
  #frame = null;
  #restingUntil = 0;
  #fixedWidth = null;

  constructor() {
    const zoom = (label, sign, onclick) =>
      html("button", { type: "button", class: "quiet", "aria-label": label, title: label, onclick }, sign);
    const buttons = html(
      "div",
      { class: "walker-zoom" },
      zoom("Zoom in", "+", this.#view.zoomIn),
      zoom("Zoom out", "−", this.#view.zoomOut),
    );
    this.element = html("div", { class: "walker-screen" }, this.#canvas, buttons, this.#scale);
    this.#sight.observe(this.element);
    this.#size.observe(this.element);
    this.#canvas.addEventListener("webglcontextrestored", this.#rebuild);
    darkScheme.addEventListener("change", this.#rebuild);
  }

  /** Screens that are to be compared share a framing. */
  show(take, framing = take.framing) {
    this.#rebuild();
    this.#take = take;
    this.#framing = framing;
    this.#scale.textContent = [`Squares of ${lengthText(GRID)}`, groundText(take.scene.terrain)]
      .filter(Boolean)
      .join(" · ");
  }

  get scaleText() {
    return this.#scale.textContent;
  }

  seek(seconds) {
    if (seconds === this.#seconds) return;
    this.#seconds = seconds;
    this.#invalidate();
  }

  light(modules) {
    this.#lit = modules;
    this.#invalidate();
  }

  /** Calls back with the module under the pointer, or with nothing. */
  onPoint(listener) {
    this.#canvas.addEventListener("pointermove", (event) => {
      listener(event.buttons ? undefined : this.#world?.moduleAt(this.#view.rayThrough(event)));
    });
    this.#canvas.addEventListener("pointerleave", () => listener());
  }

  /** Draw this many pixels wide, whatever the size on the page. Null undoes it. */
  fixWidth(pixels) {
    this.#fixedWidth = pixels;
    this.#invalidate();
  }

  /** Draw now. Returns the canvas, which can be copied until the browser next paints, or null. */
  draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    if (!this.#take || !this.element.clientWidth) return null;
    if (this.#renderer === undefined) this.#renderer = createRenderer(this.#canvas);
    if (!this.#renderer) {
      if (this.#canvas.isConnected) this.element.replaceChildren(html("p", { class: "walker-message" }, NO_WEBGL));
      return null;
    }
    this.#fitCanvas();
    this.#world ??= this.#buildWorld();
    this.#world.seek(this.#seconds);
    this.#world.light(this.#lit);
    this.#renderer.render(this.#world.scene, this.#view.camera);
    this.#restingUntil = performance.now() + this.#renderer.frameMs;
    return this.#canvas;
  }

  dispose() {
    this.#rebuild();
    this.#take = null;
    this.#sight.disconnect();
    this.#size.disconnect();
    darkScheme.removeEventListener("change", this.#rebuild);
    this.#view.dispose();
    this.#renderer?.dispose();
    this.#renderer?.forceContextLoss();
  }

  #buildWorld() {
    const style = getComputedStyle(this.element);
    const colour = (name) => new THREE.Color(style.getPropertyValue(`--walker-${name}`));
    return createWorld(this.#take, this.#framing, colour);
  }

  #fitCanvas() {
    const { clientWidth, clientHeight } = this.element;
    const width = this.#fixedWidth ?? Math.round(Math.min(devicePixelRatio, 2) * clientWidth);
    const height = Math.round((width * clientHeight) / clientWidth);
    if (width !== this.#canvas.width || height !== this.#canvas.height) this.#renderer.setSize(width, height, false);
    this.#view.fit(width / height);
  }

  #invalidate() {
    if (!this.#inSight) return;
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      if (performance.now() < this.#restingUntil) this.#invalidate();
      else this.draw();
    });
  }
}
