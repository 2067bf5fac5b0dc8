// Ties each marked claim of an answer to its card of evidence.

import { delegate } from "./dom.js";

// Only the answer's own box scrolls. On a narrow screen it has none, and the page must stay where it is.
function scrollAnswerTo(mark) {
  const answer = mark.closest(".answer");
  const [inner, outer] = [mark, answer].map((each) => each.getBoundingClientRect());
  const bottom = Math.min(outer.bottom, innerHeight);
  if (inner.top < outer.top || inner.bottom > bottom) answer.scrollTop += inner.top - (outer.top + bottom) / 2;
}

export function linkClaims(result) {
  function select(from, position) {
    const claims = from.closest(".claims");
    claims.querySelectorAll(".selected").forEach((each) => each.classList.remove("selected"));
    const card = claims.querySelector(`[data-card="${position}"]`);
    card.classList.add("selected");
    const mark = claims.querySelector(`[data-claim="${position}"]`);
    mark?.classList.add("selected");
    if (mark && from === card) scrollAnswerTo(mark);
    return card;
  }

  function open(mark) {
    const card = select(mark, mark.dataset.claim);
    card.open = true;
    card.firstElementChild.focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  }

  // Selecting words to copy them is not a click.
  delegate(result, "click", "[data-claim]", (mark) => getSelection().isCollapsed && open(mark));
  delegate(result, "keydown", "[data-claim]", (mark, event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    open(mark);
  });
  delegate(result, "focusin", "[data-card]", (card) => select(card, card.dataset.card));
}
