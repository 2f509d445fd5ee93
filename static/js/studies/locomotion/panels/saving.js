// The view as a picture, and the replay as a video, each with a caption.

import { html, saveFile } from "../../../dom.js";
import { saveVideo } from "../../../video.js";
import { Recording } from "../recording.js";

const PICTURE_WIDTH = 2400;
const VIDEO = { width: 1280, height: 720 };

/** Fill `sheet` with what the screen shows at that time. */
function copyFrame(screen, sheet, seconds, caption) {
  const { width, height } = sheet;
  const frame = screen.draw([width, height], seconds);
  if (!frame) throw new Error("There is no 3D view to save.");
  const { color, fontFamily } = getComputedStyle(screen.element);
  const size = width / 70;
  const pen = Object.assign(sheet.getContext("2d"), { fillStyle: color, font: `${size}px ${fontFamily}` });
  pen.drawImage(frame, 0, 0);
  pen.fillText(`${caption} · ${screen.scaleText}`, size, height - size);
}

export function mountSaving({ slot, robot, viewer: { screen, player }, replay }) {
  const name = `robot-${robot.number}`;
  const caption = (seconds) => `Robot ${robot.number} · ${robot.headline} · ${seconds.toFixed(1)} s`;

  function savePicture() {
    const { clientWidth, clientHeight } = screen.element;
    const sheet = html("canvas", { width: PICTURE_WIDTH, height: Math.round((PICTURE_WIDTH * clientHeight) / clientWidth) });
    try {
      copyFrame(screen, sheet, player.time(), caption(player.time()));
      sheet.toBlob((blob) => saveFile(blob, `${name}.png`));
    } catch (error) {
      slot("walk-status").replaceChildren(html("span", { class: "invalid" }, error.message));
    }
    screen.draw();
  }

  async function film() {
    const { duration } = new Recording(await replay());
    const speed = player.speed();
    const paint = (sheet, seconds) => copyFrame(screen, sheet, seconds, `${caption(seconds)} at ${speed}×`);
    await player.whilePaused(() => saveVideo({ name, ...VIDEO, duration, speed, paint }));
    screen.draw();
  }

  slot("save-picture").hidden = false;
  slot("save-picture").addEventListener("click", savePicture);
  slot("save-video").addEventListener("click", film);
}
