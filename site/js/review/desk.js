// The review: draws Python's parts, keeps one claim chosen, and steps from flag to flag.

import { linkClaims } from "../ui/claims.js";
import { delegate, scrollWithin } from "../ui/dom.js";
import { redrawer } from "../ui/redraw.js";
import { rulingControls } from "./ruling.js";
import { sourcePane } from "./source.js";

/** `originalOf(key)` gives a chosen file's own bytes. The other options are those of `rulingControls`. */
export function reviewDesk(result, { originalOf, ...options }) {
  const find = (selector) => result.querySelector(selector);
  const [review, desk, panel] = [".review", ".desk", ".chosen"].map(find);
  const [answer, deck] = ["answer", "cards"].map((name) => find(`[data-part=${name}]`));
  const parts = [...result.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, redrawer(part)]);
  const source = sourcePane(find(".source-pane"), originalOf);
  const ruling = rulingControls(panel, { ...options, onCorrected: (offset) => (corrected = offset) });
  const stacked = () => getComputedStyle(desk).display !== "grid";
  const marksOf = (card) => [...answer.querySelectorAll(`[data-claim="${card.dataset.card}"]`)];
  const isStop = (card) => "stop" in card.dataset;
  const isClaim = (card) => card.dataset.checker !== "skipped";
  let cards = [];
  let chosen;
  let corrected;
  let wordings;

  function draw(drawn) {
    const working = desk.contains(document.activeElement);
    const { top } = desk.getBoundingClientRect();
    for (const [name, redraw] of parts) redraw(drawn[name] ?? "");
    settle(drawn);
    // A ruling changes the summary above, which must not move the buttons from under the pointer.
    if (working && !review.hidden) scrollBy(0, desk.getBoundingClientRect().top - top);
  }

  function settle(drawn) {
    review.hidden = !drawn.cards;
    cards = [...deck.children].sort((a, b) => a.dataset.card - b.dataset.card);
    wordings = drawn.wordings;
    if (drawn.sources) source.offer(drawn.sources);
    if (review.hidden) return;
    find(".answer-pane h3").textContent = drawn.conversation ? "The conversation" : "The answer";
    // A log is a record, and the marks do not point into its JSON.
    find("[data-correct=start]").hidden = Boolean(drawn.conversation);
    const noun = cards.some(isStop) ? "flag" : "claim";
    find("[data-step='1'] span").textContent = `Next ${noun}`;
    find("[data-step='-1']").ariaLabel = `Previous ${noun}`;
    const same = cards.find(({ dataset }) => dataset.key === chosen?.dataset.key);
    const wanted = corrected === undefined ? same : (cards.find((card) => card.dataset.until > corrected) ?? cards.at(-1));
    const waiting = cards.find((card) => isStop(card) && !card.dataset.ruling);
    const card = wanted ?? waiting ?? cards.find(isStop) ?? cards.find(isClaim) ?? cards[0];
    corrected = undefined;
    choose(card, card !== same);
  }

  /** A claim that is only drawn again is not `fresh`, and whatever the user has scrolled to stays in sight. */
  function choose(card, fresh = true) {
    const citing = ({ dataset }) => JSON.stringify([dataset.source, dataset.from, dataset.until]);
    const before = chosen?.querySelector("[data-source][aria-current]");
    const places = [...card.querySelectorAll("[data-source]")];
    const kept = !fresh && before && places.find((place) => citing(place) === citing(before));
    chosen = card;
    desk.querySelectorAll(".selected").forEach((each) => each.classList.remove("selected"));
    const marks = marksOf(card);
    const pip = find(`[data-pip="${card.dataset.card}"]`);
    for (const each of [card, pip, ...marks]) each?.classList.add("selected");
    ruling.show(card, wordings, fresh);
    cite(kept || places[0], fresh);
    if (!fresh) return;
    deck.scrollTop = 0;
    scrollWithin(answer, marks[0]);
    const likely = [...onward().filter(isStop), ...onward()];
    source.expect(likely.flatMap((each) => each.querySelector("[data-source]")?.dataset ?? []));
  }

  function cite(place, fresh = true) {
    desk.querySelectorAll("[aria-current]").forEach((each) => (each.ariaCurrent = null));
    if (place) place.ariaCurrent = "true";
    source.show(place?.dataset, fresh);
  }

  /** The other claims, from the one after the chosen round to the one before it. */
  function onward() {
    const at = cards.indexOf(chosen);
    return [...cards.slice(at + 1), ...cards.slice(0, at)];
  }

  function step(direction, everyClaim = false) {
    const wanted = onward().filter(everyClaim || !cards.some(isStop) ? isClaim : isStop);
    visit(wanted.at(direction > 0 ? 0 : -1) ?? chosen);
  }

  function visit(card) {
    choose(card);
    // Stacked, the claim's card and its evidence lie below the answer, however long that is.
    if (stacked()) panel.scrollIntoView({ block: "start" });
    else desk.scrollIntoView({ block: "nearest" });
  }

  function open(mark) {
    visit(cards[mark.dataset.claim]);
    panel.focus({ preventScroll: true });
  }

  function stepByKey(direction, { shiftKey }) {
    step(direction, shiftKey);
    // Focus tells a screen reader which claim this is.
    marksOf(chosen)[0].focus({ preventScroll: true });
  }

  const keys = {
    j: (event) => stepByKey(1, event),
    k: (event) => stepByKey(-1, event),
    "/": source.startSearch,
    ...ruling.keys,
  };
  // They work only while the focus is in the result, and so never take a letter from another control.
  result.addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    const typing = event.target.matches("input, textarea, select");
    if (event.key === "Escape" && typing) panel.focus({ preventScroll: true });
    if (!action || typing || review.hidden || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
  // Selecting words to copy them is not a click.
  delegate(answer, "click", "[data-claim]", (mark) => getSelection().isCollapsed && open(mark));
  delegate(answer, "keydown", "[data-claim]", (mark, event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    open(mark);
  });
  delegate(desk, "click", "[data-step]", ({ dataset }) => step(+dataset.step));
  delegate(desk, "click", "button[data-source]", (place) => {
    cite(place);
    if (stacked()) find(".source-pane").scrollIntoView({ block: "start" });
  });
  delegate(desk, "click", "[data-back]", () => {
    const [mark] = marksOf(chosen);
    mark.focus({ preventScroll: true });
    mark.scrollIntoView({ block: "center" });
  });
  linkClaims(find("[data-part=after]"));
  settle({ ...JSON.parse(review.dataset.example), cards: true });

  return {
    draw,
    /** What follows is another answer's, so nothing of this one is to stay chosen. */
    forget: () => (chosen = undefined),
    /** A view that was left has lost its scrolling. */
    recall() {
      if (review.hidden || !chosen || answer.scrollTop || find("[data-testid=source-view]").scrollTop) return;
      scrollWithin(answer, marksOf(chosen)[0]);
      cite(chosen.querySelector("[aria-current]"));
    },
    isShown: () => !review.hidden,
    isByWords: () => cards.some(({ dataset }) => "wordsOnly" in dataset),
  };
}
