// The view as a picture, and the replay as a video, each with a caption.

import { html, saveFile } from "../../../dom.js";

const PICTURE_WIDTH = 2400;
const VIDEO_WIDTH = 1280;
const VIDEO_TYPES = { "video/mp4;codecs=avc1": "mp4", "video/webm": "webm" };
const VIDEO_FRAMES_A_SECOND = 30;
const VIDEO_BITS_A_SECOND = 6e6;

/** Copy the screen's present frame to `sheet`. Returns false if it has none. */
function copyFrame(screen, sheet, caption) {
  const frame = screen.draw();
  if (!frame) return false;
  // Video encoders want even sizes.
  const [width, height] = [frame.width, frame.height - (frame.height % 2)];
  if (sheet.width !== width || sheet.height !== height) Object.assign(sheet, { width, height });
  const { color, fontFamily } = getComputedStyle(screen.element);
  const size = width / 70;
  const pen = Object.assign(sheet.getContext("2d"), { fillStyle: color, font: `${size}px ${fontFamily}` });
  pen.drawImage(frame, 0, 0);
  pen.fillText(`${caption} · ${screen.scaleText}`, size, height - size);
  return true;
}

export function mountSaving({ slot, robot, viewer: { screen, player, onTime }, replay }) {
  const name = `robot-${robot.number}`;
  const caption = (seconds) => `Robot ${robot.number} · ${robot.headline} · ${seconds.toFixed(1)} s`;
  const complain = (text) => slot("walk-status").replaceChildren(html("span", { class: "invalid" }, text));
  let now = 0;
  let recorder = null;
  onTime((seconds) => (now = seconds));

  function savePicture() {
    const sheet = html("canvas");
    screen.fixWidth(PICTURE_WIDTH);
    if (copyFrame(screen, sheet, caption(now))) sheet.toBlob((blob) => saveFile(blob, `${name}.png`));
    else complain("There is no 3D view to save.");
    screen.fixWidth(null);
  }

  function showRecording(isRecording) {
    slot("save-video").textContent = isRecording ? "Stop and save" : "Save a video";
    slot("save-picture").disabled = player.element.inert = isRecording;
    screen.fixWidth(isRecording ? VIDEO_WIDTH : null);
  }

  /** A browser records in real time, so the replay plays through once, at the chosen speed. */
  function recordVideo({ frames, frame_seconds }) {
    const mimeType = Object.keys(VIDEO_TYPES).find((type) => window.MediaRecorder?.isTypeSupported(type));
    const [sheet, speed, duration] = [html("canvas"), player.speed(), (frames - 1) * frame_seconds];
    function film(seconds) {
      player.seek(seconds);
      return copyFrame(screen, sheet, `${caption(now)} at ${speed}×`);
    }

    player.pause();
    showRecording(true);
    if (!mimeType || !film(0)) {
      showRecording(false);
      return complain("This browser cannot record the 3D view.");
    }
    recorder = new MediaRecorder(sheet.captureStream(), { mimeType, videoBitsPerSecond: VIDEO_BITS_A_SECOND });
    const began = performance.now();
    // Unlike animation frames, a timer goes on while the tab is hidden.
    const timer = setInterval(() => {
      if (now >= duration) recorder.stop();
      else film((speed * (performance.now() - began)) / 1000);
    }, 1000 / VIDEO_FRAMES_A_SECOND);
    recorder.ondataavailable = ({ data }) => {
      clearInterval(timer);
      recorder = null;
      showRecording(false);
      if (data.size) saveFile(data, `${name}.${VIDEO_TYPES[mimeType]}`);
      else complain("The recording ended before its first frame.");
    };
    recorder.start();
  }

  slot("save-picture").hidden = false;
  slot("save-picture").addEventListener("click", savePicture);
  slot("save-video").addEventListener("click", async () =>
    recorder ? recorder.stop() : recordVideo((await replay()).recording),
  );
}
