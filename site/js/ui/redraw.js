// Puts in HTML from the core's renderer, and keeps the user's place: folds, focus and scrolling.

const FOCUSABLE = "summary, select, button, [tabindex]";

/** What an element is, in words that still fit it after its figures or its verdict have changed. */
function nameOf(inner) {
  const fold = inner.closest("details");
  const title = fold?.querySelector(":scope > summary :is(h2, .words, bdi)") ?? fold?.firstElementChild;
  const method = inner.closest("[data-method]")?.dataset.method;
  const own = inner.matches("details, summary") ? "" : inner.id || (inner.ariaLabel ?? inner.textContent);
  return [method, fold?.classList[0], title?.textContent, inner.tagName, own].join("\n");
}

export function redrawer(container) {
  const all = (selector) => [...container.querySelectorAll(selector)];
  // Folds that the user has opened or closed. They outlast a moment with no result, as while a number is typed.
  const toggled = new Map();
  let drawn;

  container.addEventListener("click", ({ target }) => {
    const fold = target.closest("summary")?.parentElement;
    if (fold) toggled.set(nameOf(fold), !fold.open);
  });

  return (html) => {
    if (html === drawn) return;
    const active = document.activeElement;
    const focused = active !== container && container.contains(active) && nameOf(active);
    const scrolled = all(".answer").map((answer) => answer.scrollTop);
    container.innerHTML = drawn = html;
    for (const fold of all("details")) fold.open = toggled.get(nameOf(fold)) ?? fold.open;
    all(".answer").forEach((answer, at) => (answer.scrollTop = scrolled[at] ?? 0));
    const again = focused && all(FOCUSABLE).find((each) => nameOf(each) === focused);
    if (!again) return;
    if (!again.matches("summary")) again.closest("details")?.setAttribute("open", "");
    again.focus({ preventScroll: true });
  };
}
