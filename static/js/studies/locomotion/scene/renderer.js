// WebGL, and what every scene needs around it.

import * as THREE from "three";

export const NO_WEBGL = "The 3D view needs WebGL 2, which this browser lacks or has turned off.";
const FRAME_MS_WITHOUT_GPU = 60; // the workers may be on the same cores

function hasGpu(context) {
  // Firefox names the renderer openly, and warns against the extension that the others need.
  const open = context.getParameter(context.RENDERER);
  const details = open.startsWith("WebKit") && context.getExtension("WEBGL_debug_renderer_info");
  return !/swiftshader|llvmpipe|basic render/i.test(
    details ? context.getParameter(details.UNMASKED_RENDERER_WEBGL) : open,
  );
}

/** Null if there is no WebGL. Its `frameMs` is how long to leave between frames. */
export function createRenderer(canvas, { alpha = false } = {}) {
  const context = canvas.getContext("webgl2", { antialias: true, alpha });
  if (!context) return null;
  const renderer = new THREE.WebGLRenderer({ canvas, context, alpha });
  renderer.shadowMap.enabled = true;
  return Object.assign(renderer, { frameMs: hasGpu(context) ? 0 : FRAME_MS_WITHOUT_GPU });
}

/** A function that gives the colours of locomotion.css by name, as they are for this element. */
export function paletteOf(element) {
  const style = getComputedStyle(element);
  return (name) => new THREE.Color(style.getPropertyValue(`--walker-${name}`));
}

/** Free what an object and its children hold on the graphics card. */
export function release(object) {
  object.traverse(({ geometry, material, shadow }) => {
    for (const held of [geometry, material, shadow]) held?.dispose();
  });
}
