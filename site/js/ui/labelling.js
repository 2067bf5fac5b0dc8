// Labelling rows by hand, one at a time, in the random order that Python gives.

import { delegate } from "./dom.js";

export function labelling(box, onChange) {
  const buttons = [...box.querySelectorAll("[data-label]")];
  const undo = box.querySelector("[data-undo]");
  // Each is [subject, row, label]. Python names the subject: a file's content, and the columns that were shown.
  let labels = [];
  let subject;
  let row;

  const lastOwn = () => labels.findLast(([of]) => of === subject);

  function change(next) {
    labels = next;
    // Until Python has sent the next row, a second click must not label this one again.
    row = undefined;
    onChange();
  }

  delegate(box, "click", "[data-label]", ({ dataset }) => {
    if (row) change([...labels, [subject, row, dataset.label === "true"]]);
  });
  undo.addEventListener("click", () => change(labels.filter((label) => label !== lastOwn())));
  // Labels are stored nowhere, so leaving the page would lose them.
  addEventListener("beforeunload", (event) => labels.length && event.preventDefault());
  return {
    labels: () => labels,
    show(next) {
      box.hidden = !next;
      if (!next) return;
      ({ subject, row } = next);
      const focused = document.activeElement;
      box.querySelector("[data-to-label]").innerHTML = next.html;
      box.querySelector("[role=status]").textContent = next.status;
      for (const button of buttons) button.hidden = !row;
      undo.hidden = !lastOwn();
      if (box.contains(focused) && focused.hidden) box.querySelector("button:not([hidden])")?.focus();
    },
  };
}
