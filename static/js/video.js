// Videos, made frame by frame. A slow machine takes longer, and saves the same film.

import { html, saveFile } from "./dom.js";

const FRAMES_A_SECOND = 30;
const BITS_A_PIXEL = 0.15;
const LONGEST_MINUTES = 10; // the whole file is held in memory

function whyNot(length) {
  if (!isSecureContext) {
    return "Browsers make videos only on https:// addresses, on localhost and in saved pages. The offline page can save a race.";
  }
  if (!window.VideoEncoder) return "This browser cannot make videos, since it lacks WebCodecs.";
  if (length > 60 * LONGEST_MINUTES) {
    return `The video would last over ${LONGEST_MINUTES} minutes. Choose a faster playback speed.`;
  }
  return "";
}

/** Lets the page answer a click. A timer would crawl while the tab is hidden. */
function giveWay() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** Resolves to the file, or to nothing if `goOn(share)` has said no. */
async function encode({ width, height, duration, speed, paint }, goOn) {
  const library = await import("../vendor/mediabunny-1.66.7/mediabunny.min.mjs");
  const quality = new library.Quality({ bitrate: Math.round(BITS_A_PIXEL * width * height * FRAMES_A_SECOND) });
  // Slides and players all open H.264 in MP4, but a few browsers come without its encoder.
  const codec = await library.getFirstEncodableVideoCodec(["avc", "vp9", "vp8"], { width, height, quality });
  if (!codec) throw new Error("This browser has no encoder for H.264, VP9 or VP8.");
  const format = codec === "avc" ? new library.Mp4OutputFormat({ fastStart: "in-memory" }) : new library.WebMOutputFormat();
  const output = new library.Output({ format, target: new library.BufferTarget() });
  const sheet = html("canvas", { width, height });
  const source = new library.CanvasSource(sheet, { codec, quality });
  output.addVideoTrack(source, { frameRate: FRAMES_A_SECOND });

  const last = Math.ceil(((duration / speed) * FRAMES_A_SECOND).toFixed(6)); // both ends are shown
  try {
    await output.start();
    for (let frame = 0; frame <= last; frame++) {
      if (!goOn(frame / (last + 1))) return;
      paint(sheet, Math.min((frame * speed) / FRAMES_A_SECOND, duration));
      await source.add(frame / FRAMES_A_SECOND, 1 / FRAMES_A_SECOND);
      await giveWay();
    }
    await output.finalize();
  } finally {
    if (output.state === "started") await output.cancel();
  }
  return { blob: new Blob([output.target.buffer], { type: format.mimeType }), suffix: format.fileExtension };
}

/**
 * Film `duration` seconds at `speed`, behind a dialog that shows progress or says what went wrong.
 * `paint(canvas, seconds)` draws a frame, or throws. The `width` and `height` must be even.
 */
export async function saveVideo(film) {
  const heading = html("h2", {}, "Making the video");
  const progress = html("progress", { "aria-label": "Frames made" });
  const words = html("p", { class: "muted" }, "It is made frame by frame, so it will play smoothly however long this takes.");
  const button = html("button", { type: "button", class: "quiet", onclick: () => dialog.close() }, "Cancel");
  const dialog = html(
    "dialog",
    { "aria-label": "Save a video", style: "backdrop-filter: none", onclose: () => dialog.remove() },
    html("article", {}, heading, words, html("p", {}, progress), button),
  );
  document.body.append(dialog);
  dialog.showModal();
  try {
    const refusal = whyNot(film.duration / film.speed);
    if (refusal) throw new Error(refusal);
    const file = await encode(film, (share) => {
      progress.value = share;
      return dialog.open;
    });
    if (dialog.open) saveFile(file.blob, film.name + file.suffix);
    dialog.close();
  } catch (error) {
    heading.textContent = "No video was saved";
    words.replaceWith(html("p", { class: "invalid", role: "alert" }, error.message));
    progress.parentElement.remove();
    button.textContent = "Close";
  }
}
