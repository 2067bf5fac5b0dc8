// Builds elements. Strings become text nodes, so users' text cannot become markup.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function quietButton(words, onClick, label = null) {
  return element("button", { type: "button", className: "quiet", onclick: onClick, ariaLabel: label }, words);
}

/** Listens on `parent` for events from elements that match `selector`, now or later. */
export function delegate(parent, type, selector, listener) {
  parent.addEventListener(type, (event) => {
    const target = event.target.closest(selector);
    if (target) listener(target, event);
  });
}

/** Opens every folded section around an element. */
export function reveal(inner) {
  for (let fold = inner.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
}

/** A form's values by name. */
export function valuesOf(form) {
  return Object.fromEntries([...new FormData(form)].filter(([, value]) => typeof value === "string"));
}

/** Brings `inner` to the middle of its scrolling `box`, unless it is well in sight. The page stays where it is. */
export function scrollWithin(box, inner) {
  const [own, outer] = [inner, box].map((each) => each.getBoundingClientRect());
  const margin = outer.height / 8;
  if (own.top < outer.top + margin || own.bottom > outer.bottom - margin) {
    box.scrollTop += own.top - outer.top - Math.max((outer.height - own.height) / 2, margin);
  }
  if (own.left < outer.left || own.right > outer.right) {
    box.scrollLeft += own.left - outer.left - Math.max((outer.width - own.width) / 2, 0);
  }
}
