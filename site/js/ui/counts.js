// Fills in the claims and words of a pasted answer. A count that the user has corrected stays theirs.

import { call } from "../engine.js";
import { element, quietButton } from "./dom.js";

export function countFromText({ elements }) {
  const fields = [elements.claims, elements.words];
  const corrected = new Set();
  const offers = new Map(fields.map((field) => [field, element("small", { hidden: true })]));
  let counts;

  function offer(field) {
    const count = counts?.[field.name];
    const differs = count !== undefined && field.value !== String(count);
    if (differs) corrected.add(field);
    else corrected.delete(field);
    const take = () => {
      field.value = count;
      field.focus();
      field.dispatchEvent(new Event("input", { bubbles: true }));
    };
    offers.get(field).hidden = !differs;
    offers.get(field).replaceChildren(differs ? quietButton(`Use the count, ${count}`, take) : "");
  }

  elements.text.addEventListener("input", async () => {
    const text = elements.text.value;
    // Text with no words leaves the counts alone, and the result itself reports a failed engine.
    const counted = text.trim() ? await call("count", { text }).catch(() => undefined) : undefined;
    if (text !== elements.text.value) return;
    counts = counted;
    for (const field of fields) {
      if (counts && !corrected.has(field)) field.value = counts[field.name];
      offer(field);
    }
    elements.words.dispatchEvent(new Event("input", { bubbles: true }));
  });
  for (const field of fields) {
    field.parentElement.append(offers.get(field));
    field.addEventListener("input", () => offer(field));
  }
}
