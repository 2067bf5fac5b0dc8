// A printout is a dated record: it unfolds the evidence and the files' hashes.

import { toast } from "./clipboard.js";

const START_MS = 1500;
const FOLDED = ".result :is(details.card:not(.skipped), .lesser, .inputs):not([open])";

export function now() {
  return new Date().toLocaleString("en-GB", { dateStyle: "long", timeStyle: "long" });
}

/** A sandboxed frame ignores `print()` without a word. */
export function printOrExplain() {
  const blocked = "This frame may not print. Copy the result, or open Hallu in a tab of its own.";
  const timer = top !== self && setTimeout(() => toast(blocked), START_MS);
  addEventListener("beforeprint", () => clearTimeout(timer), { once: true });
  print();
}

export function prepareForPrint() {
  let unfolded = [];
  addEventListener("beforeprint", () => {
    document.querySelector("#printed span").textContent = now();
    unfolded = [...document.querySelectorAll(FOLDED)];
    for (const fold of unfolded) fold.open = true;
  });
  addEventListener("afterprint", () => unfolded.forEach((fold) => (fold.open = false)));
}
