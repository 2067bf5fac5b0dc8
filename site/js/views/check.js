// The Check view: one answer, its sources, and the inputs of the checks that need none.

import { linkClaims } from "../ui/claims.js";
import { copy } from "../ui/clipboard.js";
import { deepControl } from "../ui/deep.js";
import { delegate, element, quietButton, reveal, valuesOf } from "../ui/dom.js";
import { acceptFiles, filesByKey } from "../ui/files.js";
import { liveResult } from "../ui/live.js";
import { textList } from "../ui/texts.js";

const EMPTY = { texts: {}, sources: [], samples: [], files: [], overrules: [] };

export function checkView(section) {
  const form = section.querySelector("form");
  const result = section.querySelector(".result");
  const verification = form.querySelector("[data-verification]");
  const [rowNote, exampleNote] = form.querySelectorAll("[data-origin]");
  const restoreButton = form.querySelector("[data-restore]");
  const examples = [form.elements.answer, form.elements.sources];
  const isExample = (area) => area.value === area.defaultValue;
  const sources = textList(form, "Source");
  const samples = textList(form, "Sample");
  const deep = deepControl(form.querySelector(".deep"));
  let files = [];
  let overrules = new Map();
  let claims = [];
  let setAside;
  let edited = !examples.every(isExample);

  const live = liveResult({
    fields: form,
    outcome: section.querySelector(".outcome"),
    request: () => ({
      name: "check",
      files: filesByKey(files),
      body: {
        ...valuesOf(form),
        engine: deep.engine(),
        sources: sources.get(),
        samples: samples.get(),
        files: files.map(({ key, file }) => ({ key, name: file.name })),
        overrules: [...overrules],
        verifying: verification.open,
      },
    }),
    onReply(reply) {
      claims = reply.claims ?? [];
      exampleNote.hidden = !examples.every(isExample);
      form.querySelector("[data-deep-only]").hidden = deep.engine() !== "deep";
      listFiles(reply.errors);
      showStage(verification, reply.stage);
    },
  });

  function listFiles(errors = []) {
    let number = sources.get().length;
    const items = files.map(({ key, file }) => {
      const error = errors.find(({ field }) => field === key);
      const drop = () => {
        files = files.filter((each) => each.key !== key);
        form.elements.files.focus();
        listFiles();
        live.refresh();
      };
      const title = element("strong", {}, error ? "Not read " : `Source ${++number} `);
      return element(
        "li",
        {},
        element("span", {}, title, element("bdi", {}, file.name)),
        quietButton("Remove", drop, `Remove ${file.name}`),
        ...(error ? [element("p", { className: "error" }, error.message)] : []),
      );
    });
    form.querySelector(".files").replaceChildren(...items);
    // While nothing is pasted, the first file is source 1.
    const pastedFirst = !files.length || sources.get().length;
    form.querySelector("[for=sources]").textContent = pastedFirst ? "Source 1" : "A source to paste";
  }

  const textControls = () => form.querySelectorAll("textarea[name], [name=question]");

  /** Replaces everything that was typed or chosen, and returns it so that it can be brought back. */
  function swap(next) {
    const texts = Object.fromEntries([...textControls()].map(({ name, value }) => [name, value]));
    const before = { texts, sources: sources.get(), samples: samples.get(), files, overrules, edited };
    for (const control of textControls()) control.value = next.texts[control.name] ?? "";
    sources.set(next.sources);
    samples.set(next.samples);
    if (next.samples.length) reveal(form.elements.samples);
    files = next.files;
    overrules = new Map(next.overrules);
    rowNote.hidden = true;
    listFiles();
    return before;
  }

  /** What the user made is set aside. An example, a row of a file or an empty form is not worth that. */
  function replaceWith(next) {
    const before = swap(next);
    if (next === setAside) setAside = undefined;
    if (edited) setAside = before;
    edited = next.edited;
    restoreButton.hidden = !setAside;
  }

  // The example's source must not be mixed up with somebody's own answer or files.
  function dropExampleSource() {
    if (isExample(form.elements.sources)) form.elements.sources.value = "";
  }

  acceptFiles(form, (chosen) => {
    dropExampleSource();
    files = [...files, ...chosen];
    edited = true;
    listFiles();
    live.refresh();
  });
  form.addEventListener("input", ({ target }) => (edited ||= !target.matches("[data-link]")));
  for (const area of examples) area.addEventListener("paste", () => isExample(area) && area.select());
  form.elements.answer.addEventListener("paste", ({ target }) => isExample(target) && dropExampleSource());
  form.querySelector("[data-clear]").addEventListener("click", () => {
    replaceWith(EMPTY);
    examples[0].focus();
    live.refresh();
  });
  restoreButton.addEventListener("click", () => {
    replaceWith(setAside);
    examples[0].focus();
    live.refresh();
  });
  verification.addEventListener("toggle", () => live.refresh());
  delegate(verification, "click", "button", () => copy(verification.querySelector("pre").textContent));
  delegate(result, "change", "[data-overrule]", ({ dataset, value }) => {
    const key = claims[dataset.position];
    overrules.set(key, { ...overrules.get(key), [dataset.overrule]: value || null });
    edited = true;
    live.refresh();
  });
  linkClaims(result);

  return {
    refresh: () => deep.known.then(() => live.refresh()),
    openRow({ response, question, sources, samples }) {
      replaceWith({ ...EMPTY, texts: { answer: response, question }, sources, samples });
      rowNote.hidden = false;
      live.clear();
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
