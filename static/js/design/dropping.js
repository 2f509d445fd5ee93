// Files that are dropped anywhere on a page.

import { post } from "../ask.js";

const MAX_FILE_BYTES = 1_000_000;

export function onDrop(take) {
  const mark = (isOver) => document.body.classList.toggle("is-dropped-on", isOver);
  const isOurs = ({ dataTransfer, target }) => dataTransfer.types.includes("Files") && !target.matches?.("[type=file]");
  addEventListener("dragover", (event) => {
    mark(isOurs(event));
    if (isOurs(event)) event.preventDefault();
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || mark(false));
  addEventListener("drop", (event) => {
    mark(false);
    if (!isOurs(event)) return;
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  });
}

export function onPick(picker, take) {
  picker.addEventListener("change", () => {
    const [file] = picker.files;
    picker.value = ""; // so that the same file can be chosen again
    if (file) take(file);
  });
}

/** Resolves to what the server finds in a robot file. */
export async function readRobot(base, file, csrf) {
  if (file.size > MAX_FILE_BYTES) {
    throw new Error(`${file.name} is larger than the limit of ${MAX_FILE_BYTES.toLocaleString("en")} bytes.`);
  }
  const data = new FormData();
  data.append("file", file);
  return await post(`${base}read`, data, csrf);
}
