// The Check view: one answer, its sources, the inputs of the checks that need none, and the user's review.

import { reviewDesk } from "../review/desk.js";
import { workedExample } from "../review/example.js";
import { deepOffer } from "../review/offer.js";
import { reviewFile } from "../review/saving.js";
import { filesForPython, listFiles } from "../review/source-files.js";
import { copy } from "../ui/clipboard.js";
import { deepControl } from "../ui/deep.js";
import { delegate, reveal, valuesOf } from "../ui/dom.js";
import { acceptFiles } from "../ui/files.js";
import { liveResult } from "../ui/live.js";
import { textList } from "../ui/texts.js";

const EMPTY = { texts: {}, sources: [], samples: [], files: [], rulings: [], corrections: [] };

export function checkView(section) {
  const form = section.querySelector("form");
  const { answer } = form.elements;
  const verification = form.querySelector("[data-verification]");
  const [rowNote, exampleNote] = form.querySelectorAll("[data-origin]");
  const restoreButton = form.querySelector("[data-restore]");
  const copyButton = section.querySelector("[data-copy-answer]");
  const sources = textList(form, "Source");
  const samples = textList(form, "Sample", { splitting: true });
  const example = workedExample([answer, form.elements.sources], exampleNote);
  const deep = deepControl(form.querySelector(".deep"));
  const offerDeep = deepOffer(section.querySelector(".offer"), form.querySelector(".deep"));
  let files = [];
  let work = { rulings: new Map(), corrections: [] };
  let setAside;
  let edited = !example.isShown();

  const textControls = () => form.querySelectorAll("textarea[name], [name=question]");

  /** Everything that was typed, chosen or ruled. */
  function contents() {
    const texts = Object.fromEntries([...textControls()].map(({ name, value }) => [name, value]));
    const { rulings, corrections } = work;
    return { texts, sources: sources.get(), samples: samples.get(), files, rulings: [...rulings], corrections };
  }

  function request() {
    const { texts, files: chosen, ...lists } = contents();
    const { listed, byKey } = filesForPython(chosen);
    const body = { ...valuesOf(form), ...lists, files: listed, engine: deep.engine(), verifying: verification.open };
    return { name: "check", files: byKey, body };
  }

  const desk = reviewDesk(section.querySelector(".result"), {
    answer,
    work: () => work,
    onChange() {
      edited = true;
      live.refresh();
    },
    originalOf(key) {
      const chosen = files.find((each) => each.key === key);
      return chosen?.stored ? chosen.original : chosen?.file;
    },
  });
  const showOffer = () => offerDeep(desk.isByWords(), deep.engine() === "deep");

  const live = liveResult({
    fields: form,
    outcome: section.querySelector(".outcome"),
    request,
    draw: desk.draw,
    onReply(reply) {
      form.querySelector("[data-deep-only]").hidden = deep.engine() !== "deep";
      copyButton.textContent = work.corrections.length ? "Copy the corrected answer" : "Copy the answer";
      showFiles(reply.errors);
      showStage(verification, reply.stage);
      showOffer();
    },
  });

  const saved = reviewFile(section, {
    request,
    state: () => JSON.stringify(contents()),
    isReview: () => desk.isShown() || work.rulings.size > 0,
    onOpened(review) {
      replaceWith({ ...review, edited: true });
      const tick = form.elements.engine;
      tick.checked = tick.value === review.engine;
      tick.dispatchEvent(new Event("input", { bubbles: true }));
      live.clear();
      live.run();
    },
  });

  function showFiles(errors) {
    const onRemove = (key) => {
      files = files.filter((each) => each.key !== key);
      form.elements.files.focus();
      showFiles();
      live.refresh();
    };
    listFiles(form, files, { pasted: sources.get().length, errors, onRemove });
  }

  /** What the user made is set aside. An untouched example, a row of a file or an empty form is not worth that. */
  function replaceWith(next) {
    const before = { ...contents(), edited, invented: example.isShown() };
    for (const control of textControls()) control.value = next.texts[control.name] ?? "";
    sources.set(next.sources);
    samples.set(next.samples);
    if (next.samples.length) reveal(form.elements.samples);
    files = next.files;
    work = { rulings: new Map(next.rulings), corrections: [...next.corrections] };
    rowNote.hidden = true;
    example.show(next.invented);
    saved.hideNotes();
    desk.forget();
    showFiles();
    if (next === setAside) setAside = undefined;
    if (edited) setAside = before;
    edited = next.edited;
    restoreButton.hidden = !setAside;
  }

  function startOverWith(next) {
    replaceWith(next);
    answer.focus();
    live.refresh();
  }

  acceptFiles(form, (chosen) => {
    example.drop();
    files = [...files, ...chosen];
    edited = true;
    showFiles();
    live.refresh();
  });
  form.addEventListener("input", ({ target }) => {
    edited ||= !target.matches("[data-link], [type=file]");
    if (sources.get().length > 1) example.drop();
  });
  // A removed claim has left no words by which to tell that it was this answer's.
  answer.addEventListener("beforeinput", () => {
    const whole = answer.selectionEnd - answer.selectionStart === answer.value.length;
    if (whole) work.corrections = work.corrections.filter(({ now }) => now);
  });
  form.querySelector("[data-clear]").addEventListener("click", () => startOverWith(EMPTY));
  restoreButton.addEventListener("click", () => startOverWith(setAside));
  copyButton.addEventListener("click", () => copy(answer.value));
  verification.addEventListener("toggle", () => live.refresh());
  delegate(verification, "click", "button", () => copy(verification.querySelector("pre").textContent));
  deep.known.then(showOffer);

  return {
    refresh() {
      desk.recall();
      return deep.known.then(() => live.refresh());
    },
    openRow({ response, question, sources, samples }) {
      replaceWith({ ...EMPTY, texts: { answer: response, question }, sources, samples });
      rowNote.hidden = false;
      live.clear();
      saved.markKept();
      location.hash = "#check";
    },
  };
}

function showStage(verification, stage) {
  const box = verification.querySelector("[data-stage]");
  const [instruction, prompt, buttons] = box.children;
  box.hidden = !stage;
  instruction.textContent = stage?.instruction ?? "";
  prompt.textContent = stage?.prompt ?? "";
  prompt.hidden = buttons.hidden = !stage?.prompt;
}
