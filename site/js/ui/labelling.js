// Labelling rows by hand, one at a time, in the random order that Python gives.

import { delegate } from "./dom.js";

export function labelling(box, onChange) {
  const buttons = [...box.querySelectorAll("[data-label]")];
  const undo = box.querySelector("[data-undo]");
  let labels = [];
  let row;

  function change(next) {
    labels = next;
    // Until Python has sent the next row, a second click must not label this one again.
    row = undefined;
    onChange();
  }

  delegate(box, "click", "[data-label]", ({ dataset }) => row && change([...labels, [row, dataset.label === "true"]]));
  undo.addEventListener("click", () => change(labels.slice(0, -1)));
  // Labels are stored nowhere, so leaving the page would lose them.
  addEventListener("beforeunload", (event) => labels.length && event.preventDefault());
  return {
    labels: () => labels,
    clear: () => (labels = []),
    show(next) {
      box.hidden = !next;
      if (!next) return;
      row = next.row;
      box.querySelector("[data-to-label]").innerHTML = next.html;
      box.querySelector("[role=status]").textContent = next.status;
      for (const button of buttons) button.hidden = !row;
      undo.hidden = !labels.length;
    },
  };
}
