// Paints any moment of a race at any size, for the page and for a video alike.

import { html } from "../../../dom.js";
import { NO_WEBGL, createRenderer, paletteOf } from "../scene/renderer.js";
import { createLane } from "./lane.js";
import { layOut } from "./layout.js";
import { inksOf, paintTrack, paintWords } from "./markings.js";
import { particulars } from "./words.js";

export class Painter {
  #element;
  #renderer = createRenderer(html("canvas"), { alpha: true });
  #built; // the lanes, and what they were built for

  /** The picture takes its colours and type from `element`. */
  constructor(element) {
    if (!this.#renderer) throw new Error(NO_WEBGL);
    this.#element = element;
    this.#renderer.setScissorTest(true);
  }

  get frameMs() {
    return this.#renderer.frameMs;
  }

  /** Paint from the pen's origin, at the pen's scale. Returns false while the browser has taken WebGL away. */
  paint(pen, runners, seconds, width, height) {
    if (this.#renderer.getContext().isContextLost()) return false;
    const [inks, ratio, before] = [inksOf(this.#element), pen.getTransform().a, this.#built];
    const key = JSON.stringify([width, height, ratio, inks]);
    if (before?.key !== key || before.runners !== runners) this.#built = { key, ...this.#build(runners, width, height, ratio) };
    const { layout, lanes, details } = this.#built;
    const from = layout.viewFrom(Math.max(...lanes.map((lane) => lane.seek(seconds))));
    const moment = { runners, layout, seconds, from };
    paintTrack(pen, inks, moment);
    pen.drawImage(this.#render(from), layout.left, 0, layout.right - layout.left, layout.bottom);
    paintWords(pen, inks, moment, details);
    // Only now, so that their compiled shaders pass to the new ones.
    if (before !== this.#built) for (const lane of before?.lanes ?? []) lane.dispose();
    return true;
  }

  #build(runners, width, height, ratio) {
    const [layout, colour] = [layOut(runners, width, height), paletteOf(this.#element)];
    this.#renderer.setDrawingBufferSize(layout.right - layout.left, layout.bottom, ratio);
    const lanes = layout.lanes.map(({ trackTop, bottom }, index) => createLane(runners[index], layout, bottom - trackTop, colour));
    return { runners, layout, lanes, details: particulars(runners) };
  }

  #render(from) {
    const { layout, lanes } = this.#built;
    for (const [index, { scene, camera }] of lanes.entries()) {
      const { trackTop, bottom } = layout.lanes[index];
      const area = [0, layout.bottom - bottom, layout.right - layout.left, bottom - trackTop];
      this.#renderer.setViewport(...area);
      this.#renderer.setScissor(...area);
      camera.position.x = from;
      this.#renderer.render(scene, camera);
    }
    return this.#renderer.domElement;
  }
}
