// Which modules the user is pointing at. Whatever stands for one of them lights up, on every card.

export function createPointer(root) {
  const followers = [];
  let pointed = [];
  let focused = [];

  function point(modules) {
    const next = modules.length ? modules : focused;
    if (String(next) === String(pointed)) return;
    pointed = next;
    root.classList.toggle("pointing", pointed.length > 0);
    for (const follow of followers) follow(pointed);
  }

  function focus(modules) {
    focused = modules;
    point(modules);
  }

  /** Make an element stand for some modules. Pointing at it, or focusing it, lights `reach()`. */
  function link(element, modules, reach = () => modules) {
    element.classList.add("linked-part");
    element.addEventListener("pointerenter", () => point(reach()));
    element.addEventListener("pointerleave", () => point([]));
    element.addEventListener("focus", () => focus(reach()));
    element.addEventListener("blur", () => focus([]));
    followers.push(() =>
      element.classList.toggle(
        "lit",
        modules.some((module) => pointed.includes(module)),
      ),
    );
    return element;
  }

  return { point, link, follow: (follower) => followers.push(follower) };
}

/** Give a set of elements one stop of the Tab key, and let the arrow keys move among them. */
export function shareTabStop(elements) {
  const steps = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
  const stopAt = (stop) => elements.forEach((element) => element.setAttribute("tabindex", element === stop ? 0 : -1));
  stopAt(elements[0]);
  for (const [index, element] of elements.entries()) {
    element.addEventListener("focus", () => stopAt(element));
    element.addEventListener("keydown", (event) => {
      if (!steps[event.key] || event.altKey) return;
      event.preventDefault();
      elements.at((index + steps[event.key]) % elements.length).focus();
    });
  }
}
