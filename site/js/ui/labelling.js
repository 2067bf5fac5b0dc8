// Labelling rows by hand, one at a time, in the random order that Python gives.

import { delegate } from "./dom.js";

// The next row can be on show before the second click of a double click arrives. Nobody has read it by then.
const DOUBLE_CLICK_MS = 400;

export function labelling(box, onChange) {
  const buttons = [...box.querySelectorAll("[data-label]")];
  const undo = box.querySelector("[data-undo]");
  const keep = box.querySelector("[data-keep-labels]");
  // Each is [subject, row, label]. Python names the subject: what was shown of that row.
  let labels = [];
  // Python's last reply, until a label changes.
  let shown;
  let pause;

  const isLocked = () => Boolean(pause) || !shown;

  function showLock() {
    // Not `disabled`, which would drop the keyboard's focus.
    for (const button of [...buttons, undo]) button.ariaDisabled = isLocked() ? "true" : null;
  }

  function change(event, next) {
    if (isLocked() || event.detail > 1) return;
    labels = next();
    shown = undefined;
    pause = setTimeout(() => {
      pause = undefined;
      showLock();
    }, DOUBLE_CLICK_MS);
    showLock();
    onChange();
  }

  delegate(box, "click", "[data-label]", ({ dataset }, event) =>
    change(event, () => [...labels, [shown.subject, shown.row, dataset.label === "true"]]),
  );
  undo.addEventListener("click", (event) => change(event, () => labels.filter((_, at) => at !== shown.undo)));
  // A key that is held down would label row after row.
  delegate(box, "keydown", "button", (_, event) => event.repeat && event.key === "Enter" && event.preventDefault());
  // Labels are stored nowhere, so leaving the page would lose them.
  addEventListener("beforeunload", (event) => labels.length && event.preventDefault());
  return {
    labels: () => labels,
    show(next) {
      box.hidden = !next;
      shown = next;
      if (!next) return;
      const focused = document.activeElement;
      box.querySelector("[data-to-label]").innerHTML = next.html;
      box.querySelector("[role=status]").textContent = next.status;
      for (const button of buttons) button.hidden = !next.row;
      undo.hidden = keep.hidden = next.undo === null;
      showLock();
      if (box.contains(focused) && focused.hidden) box.querySelector("button:not([hidden])")?.focus();
    },
  };
}
