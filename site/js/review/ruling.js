// The controls under the chosen claim: confirm, overrule, note and correct.

import { toast } from "../ui/clipboard.js";
import { delegate } from "../ui/dom.js";

const NOTE_PAUSE_MS = 300;
const FLAGS = ["contradicted", "not_found"];

/**
 * `work()` gives the `{rulings, corrections}` that are changed here, and `answer` is the answer's text area.
 * `onChange()` is called after each change, and `onCorrected(offset)` before the answer is checked again.
 */
export function rulingControls(panel, { work, answer, onChange, onCorrected }) {
  const [controls, editor] = panel.querySelectorAll(".ruling");
  const [confirm, overrule] = controls.querySelectorAll("[data-rule]");
  const [verdict, severity] = controls.querySelectorAll("[data-overrule]");
  const note = controls.querySelector("[data-note]");
  const wording = editor.querySelector("textarea");
  let claim;
  let wordings;
  let editing;
  let noteTimer;

  const filed = () => work().rulings.get(claim.filed);
  const opposite = () => (FLAGS.includes(claim.checker) ? "supported" : "contradicted");

  function showRuling() {
    const flagged = FLAGS.includes(claim.checker);
    confirm.firstChild.textContent = flagged ? "Confirm the flag" : "Confirm";
    overrule.firstChild.textContent = flagged ? "Overrule: it is right" : "Overrule: it is wrong";
    confirm.ariaPressed = claim.ruling === claim.checker;
    overrule.ariaPressed = Boolean(claim.ruling) && claim.ruling !== claim.checker;
    verdict.value = claim.ruling ?? "";
    severity.value = claim.severity ?? "";
    severity.parentElement.hidden = !claim.severity;
  }

  /** No verdict takes the ruling back. A ruling is filed with the sources that it was made on. */
  function rule(given, weight = null) {
    const entry = { note: filed()?.note ?? "", checker: claim.checker, sources: wordings };
    work().rulings.delete(claim.filed);
    work().rulings.set((claim.filed = claim.key), { ...entry, verdict: given || null, severity: weight });
    if (given) claim.ruling = given;
    else delete claim.ruling;
    showRuling();
    onChange();
  }

  function press(button) {
    rule(button.ariaPressed === "true" ? null : button === confirm ? claim.checker : opposite());
  }

  function startEditing() {
    if (controls.querySelector("[data-correct=start]").hidden) return;
    const letters = [...answer.value];
    const stretches = [[0, claim.from], [claim.from, claim.until], [claim.until]];
    editing = stretches.map((stretch) => letters.slice(...stretch).join(""));
    wording.value = editing[1];
    [controls.hidden, editor.hidden] = [true, false];
    wording.focus();
  }

  function stopEditing() {
    if (editor.contains(document.activeElement)) panel.focus({ preventScroll: true });
    [controls.hidden, editor.hidden] = [false, true];
  }

  function correct(now) {
    const [before, was, after] = editing;
    stopEditing();
    if (answer.value !== editing.join("")) return toast("The answer has changed meanwhile. Correct the claim again.");
    if (now === was) return undefined;
    answer.value = now ? before + now + after : closedUp(before, after);
    record({ was, now, checker: claim.checker, note: filed()?.note ?? "" });
    work().rulings.delete(claim.filed);
    onCorrected(+claim.from);
    return onChange();
  }

  // A claim corrected twice is one correction, and one that is put back as it was is none.
  function record(correction) {
    const { corrections } = work();
    const at = corrections.findLastIndex(({ now }) => now === correction.was);
    const [first] = at < 0 ? [] : corrections.splice(at, 1);
    const notes = [first?.note, correction.note].filter(Boolean).join(" ");
    const whole = { ...(first ?? correction), now: correction.now, note: notes };
    if (whole.was !== whole.now) corrections.push(whole);
  }

  const corrections = {
    start: startEditing,
    apply: () => correct(wording.value.trim()),
    remove: () => correct(""),
    cancel: stopEditing,
  };
  delegate(panel, "click", "[data-correct]", ({ dataset }) => corrections[dataset.correct]());
  delegate(controls, "click", "[data-rule]", press);
  delegate(controls, "click", "[data-more]", (button) => {
    const finer = controls.querySelector(".finer");
    finer.hidden = !finer.hidden;
    button.ariaExpanded = !finer.hidden;
  });
  verdict.addEventListener("change", () => rule(verdict.value));
  severity.addEventListener("change", () => rule(claim.ruling ?? claim.checker, severity.value));
  note.addEventListener("input", () => {
    const entry = filed() ?? { checker: claim.checker, sources: wordings };
    work().rulings.set(claim.filed, { ...entry, note: note.value });
    clearTimeout(noteTimer);
    noteTimer = setTimeout(onChange, NOTE_PAUSE_MS);
  });
  note.addEventListener("change", onChange);
  wording.addEventListener("keydown", (event) => {
    if (event.key === "Escape") stopEditing();
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    corrections.apply();
  });

  const unlessEditing = (action) => () => editor.hidden && action();
  return {
    show(card, sources, fresh) {
      [claim, wordings] = [card.dataset, sources];
      if (fresh) stopEditing();
      const written = filed()?.note ?? "";
      if (note.value !== written) note.value = written;
      showRuling();
    },
    keys: {
      c: unlessEditing(() => press(confirm)),
      o: unlessEditing(() => press(overrule)),
      e: unlessEditing(startEditing),
      n: () => note.focus(),
    },
  };
}

/** The text round a removed claim, without the doubled space or the empty list item that it would leave. */
function closedUp(before, after) {
  const start = before.lastIndexOf("\n") + 1;
  const emptied = /^\s*([-*+•]|\d+[.)])?\s*$/.test(before.slice(start)) && /^[ \t]*(\n|$)/.test(after);
  if (emptied) return before.slice(0, start) + after.replace(/^[ \t]*\n?/, "");
  return before + (/(^|\s)$/.test(before) ? after.replace(/^ /, "") : after);
}
