/** Calls back with whether any of the element is on the screen, soon and whenever that changes. */
export function watchSight(element, onChange) {
  const observer = new IntersectionObserver((entries) => onChange(entries.at(-1).isIntersecting));
  observer.observe(element);
  return observer;
}
