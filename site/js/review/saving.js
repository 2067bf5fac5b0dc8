// Saving a review as a file, opening one, and the warning on leaving with work that is not saved.

import { call } from "../engine.js";
import { copy, download, toast } from "../ui/clipboard.js";
import { explain } from "../ui/errors.js";
import { newKey } from "../ui/files.js";
import { now } from "../ui/print.js";

/**
 * `request()` is the check's own request. `state()` is a text that changes whenever the work does, and
 * `isReview()` whether there is a review at all. `onOpened(review)` takes in what a file holds.
 */
export function reviewFile(section, { request, state, isReview, onOpened }) {
  const button = section.querySelector("[data-testid=save-review]");
  const chooser = section.querySelector("[data-testid=open-review]");
  const [opened, refused] = section.querySelectorAll("[data-opening]");
  const blocked = section.querySelector("[data-blocked]");
  let kept = state();

  async function written(use) {
    const [{ name, body, files }, saving] = [request(), state()];
    button.ariaDisabled = "true";
    try {
      const reply = await call(name, { ...body, format: "review", date: now() }, { files });
      if (await use(reply)) kept = saving;
    } catch (error) {
      toast(explain(error));
    }
    button.ariaDisabled = null;
  }

  function save({ text, name, type, notices }) {
    download([text], name, type);
    toast([`Saving ${name}, which holds the answer and its sources.`, ...notices].join(" "));
    // A sandboxed frame may block a download, and does not tell.
    blocked.hidden = origin !== "null" || top === self;
    if (!blocked.hidden) blocked.scrollIntoView({ block: "nearest" });
    return blocked.hidden;
  }

  async function open(file) {
    // The page is not "ready" until the review is on show.
    refused.toggleAttribute("data-pending", true);
    refused.hidden = true;
    try {
      const review = await call("open", { name: file.name }, { files: { review: file } });
      onOpened({ ...review, files: review.files.map(asChosen) });
      kept = state();
      opened.textContent = review.about;
      opened.hidden = false;
    } catch (error) {
      refused.textContent = explain(error);
      refused.hidden = false;
      refused.scrollIntoView({ block: "nearest" });
    }
    refused.toggleAttribute("data-pending", false);
  }

  button.addEventListener("click", () => button.ariaDisabled || written(save));
  blocked.querySelector("button").addEventListener("click", () => written(({ text }) => copy(text).then(() => true)));
  chooser.addEventListener("change", () => {
    if (chooser.files.length) open(chooser.files[0]);
    chooser.value = "";
  });
  addEventListener("beforeunload", (event) => isReview() && state() !== kept && event.preventDefault());

  return {
    /** What is on show now can be had again, so leaving it loses nothing. */
    markKept: () => (kept = state()),
    hideNotes: () => (opened.hidden = refused.hidden = blocked.hidden = true),
  };
}

/** A saved source as if its file had been chosen. Python reads `file`, and the pages are drawn from `original`. */
function asChosen({ name, stored, pdf }) {
  return { key: newKey(), file: new File([stored], name), stored: true, original: pdf && new File([bytesOf(pdf)], name) };
}

function bytesOf(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}
