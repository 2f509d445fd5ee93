// A canvas that shows a take. It draws only while it is in sight and something has changed.

import { html } from "../../dom.js";
import { createEasel, pixelRatio } from "./easel.js";
import { createCamera, zoomButtons } from "./scene/camera.js";
import { GRID } from "./scene/ground.js";
import { NO_WEBGL, createRenderer, paletteOf } from "./scene/renderer.js";
import { createWorld } from "./scene/world.js";
import { groundText, lengthText } from "./words.js";

export class Screen {
  #canvas = html("canvas", {
    tabindex: 0,
    role: "img",
    "aria-label": "The robot in 3D. Arrow keys turn the view; plus and minus zoom.",
  });
  #scale = html("span", { class: "walker-scale" });
  #view = createCamera(this.#canvas, () => this.#easel.invalidate());
  #rebuild = () => {
    this.#isStale = true;
    this.#easel.invalidate();
  };
  #easel;
  #renderer; // made when first needed; null if there is no WebGL
  #take;
  #framing;
  #world;
  #isStale = false;
  #seconds = 0;
  #lit = [];

  constructor() {
    this.element = html("div", { class: "walker-screen" }, this.#canvas, zoomButtons(this.#view), this.#scale);
    this.#easel = createEasel(this.element, { draw: () => this.draw(), onTheme: this.#rebuild });
    this.#canvas.style.objectFit = "cover"; // while it draws a video's frames
    this.#canvas.addEventListener("webglcontextrestored", this.#rebuild);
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
    this.#easel.invalidate();
  }

  light(modules) {
    this.#lit = modules;
    this.#easel.invalidate();
  }

  /** Calls back with the module under the pointer, or with nothing. */
  onPoint(listener) {
    this.#canvas.addEventListener("pointermove", (event) => {
      listener(event.buttons ? undefined : this.#world?.moduleAt(this.#view.rayThrough(event)));
    });
    this.#canvas.addEventListener("pointerleave", () => listener());
  }

  /** Draw now, by default as on the page. Returns the canvas, to be copied before the browser next paints, or null. */
  draw([width, height] = this.#pixels(), seconds = this.#seconds) {
    if (!this.#take || !width) return null;
    if (this.#renderer === undefined) this.#renderer = createRenderer(this.#canvas);
    if (!this.#renderer) {
      if (this.#canvas.isConnected) this.element.replaceChildren(html("p", { class: "walker-message" }, NO_WEBGL));
      return null;
    }
    if (this.#renderer.getContext().isContextLost()) return null;
    if (width !== this.#canvas.width || height !== this.#canvas.height) this.#renderer.setSize(width, height, false);
    this.#view.fit(width / height);
    const outdated = this.#isStale ? this.#world : null;
    if (this.#isStale) this.#world = createWorld(this.#take, this.#framing, paletteOf(this.element));
    this.#isStale = false;
    this.#world.seek(seconds);
    this.#world.light(this.#lit);
    this.#renderer.render(this.#world.scene, this.#view.camera);
    outdated?.dispose(); // only now, so that its compiled shaders pass to the new one
    this.#easel.rest(this.#renderer.frameMs);
    return this.#canvas;
  }

  dispose() {
    this.#world?.dispose();
    this.#take = this.#world = null;
    this.#easel.dispose();
    this.#view.dispose();
    this.#renderer?.dispose();
    this.#renderer?.forceContextLoss();
  }

  #pixels() {
    return [this.element.clientWidth, this.element.clientHeight].map((length) => Math.round(pixelRatio() * length));
  }
}
