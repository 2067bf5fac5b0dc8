// A printout is a dated record: it unfolds the evidence and the files' hashes.

export function now() {
  return new Date().toLocaleString("en-GB", { dateStyle: "long", timeStyle: "long" });
}

export function prepareForPrint() {
  let unfolded = [];
  addEventListener("beforeprint", () => {
    document.querySelector("#printed span").textContent = now();
    unfolded = [...document.querySelectorAll(".result :is(.card:not(.skipped), .lesser, .inputs):not([open])")];
    for (const fold of unfolded) fold.open = true;
  });
  addEventListener("afterprint", () => unfolded.forEach((fold) => (fold.open = false)));
}
