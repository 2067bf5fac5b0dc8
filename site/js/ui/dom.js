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
  for (let fold = inner.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

/** A form's values by name. */
export function valuesOf(form) {
  return Object.fromEntries([...new FormData(form)].filter(([, value]) => typeof value === "string"));
}

/** Puts in HTML from the core's renderer, keeping the folds that the user opened and the focused control. */
export function redraw(container, html) {
  const name = (fold) =>
    `${fold.closest("[data-method]")?.dataset.method} ${fold.className} ` +
    (fold.matches(".lesser") ? "" : fold.firstElementChild.textContent);
  const opened = new Set([...container.querySelectorAll("details[open]")].map(name));
  const focused = container.contains(document.activeElement) && document.activeElement.id;
  container.innerHTML = html;
  for (const fold of container.querySelectorAll("details")) fold.open ||= opened.has(name(fold));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}
