// What the page calls parts, speeds and grounds.

/** Each kind has its colours in locomotion.css. */
export const KINDS = {
  core: "Core",
  brick: "Brick",
  hinge: "Up-down hinge",
  sideways: "Sideways hinge",
  sensor: "Touch sensor",
};

/** The kind of a module, or of one of its boxes. */
export const kindOf = (part) => (part.sideways ? "sideways" : part.type);

export function moduleName({ type }, index) {
  return type === "core" ? "Core" : `${type[0].toUpperCase()}${type.slice(1)} ${index}`;
}

export const decimal = (value, digits = 2) =>
  value
    .toFixed(digits)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");
export const speedText = (speed) => `${decimal(speed)} cm/s`;
export const degrees = (radians) => (radians * 180) / Math.PI;

export function lengthText(metres) {
  return metres < 1 ? `${Number((100 * metres).toPrecision(3))} cm` : `${Number(metres.toPrecision(3))} m`;
}

export function groundText({ kind, slope }) {
  if (kind === "tilted") return `${Number(degrees(Math.abs(slope)).toFixed(1))}° slope`;
  return kind === "rough" ? "rough ground" : "";
}
