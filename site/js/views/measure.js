// The Measure view: one file or two, the figures for them, labelling, and the abstention lab.

import { call } from "../engine.js";
import { save, toast } from "../ui/clipboard.js";
import { deepControl } from "../ui/deep.js";
import { delegate, valuesOf } from "../ui/dom.js";
import { explain } from "../ui/errors.js";
import { filesByKey } from "../ui/files.js";
import { labelling } from "../ui/labelling.js";
import { liveResult } from "../ui/live.js";
import { runFile } from "../ui/run-file.js";

export function measureView(section, openInCheck) {
  const [form, labForm] = section.querySelectorAll("[data-form]");
  const [outcome, labOutcome] = section.querySelectorAll(".outcome");
  const deep = deepControl(form.querySelector(".deep"));
  const runs = [...form.querySelectorAll("[data-run-file]")].map((box) => runFile(box, filesChanged));
  const labeller = labelling(section.querySelector(".labelling"), () => live.refresh());
  let measured;
  let scored = null;

  const inputs = () => ({ a: runs[0].described(), b: runs[1].described(), engine: deep.engine() });
  const files = () => filesByKey(runs.map((run) => run.chosen()).filter(Boolean));
  const live = liveResult({
    fields: form,
    outcome,
    request: (exporting) => ({
      name: "measure",
      files: files(),
      body: {
        ...valuesOf(form),
        ...(exporting && valuesOf(labForm)),
        ...inputs(),
        labels: labeller.labels(),
      },
    }),
    onUpdate: (update) => runs.forEach((run) => run.show(update.mappings)),
    onReply(reply) {
      runs.forEach((run) => run.show(reply.mappings));
      if (reply.columns) offerColumns(form.elements.by, reply.columns);
      labeller.show(reply.labelling);
      for (const each of section.querySelectorAll("[data-runs]")) {
        each.hidden = each.dataset.runs !== (runs[1].chosen() ? "two" : "one");
      }
      scored = reply.html ? { ...inputs(), by: runs[1].chosen() ? "" : form.elements.by.value } : null;
      lab.refresh();
    },
  });
  const lab = liveResult({
    fields: labForm,
    outcome: labOutcome,
    request: () => ({ name: "lab", body: { ...valuesOf(labForm), ...scored } }),
    onReply: showThreshold,
  });

  function filesChanged() {
    const first = runs[0].chosen();
    form.querySelector("[data-origin]").hidden = Boolean(first);
    if (first !== measured) {
      offerColumns(form.elements.by, []);
      // The last file's figures must not pass for this one's while it is scored.
      live.clear();
    }
    measured = first;
    live.refresh();
  }

  function showThreshold() {
    labForm.querySelector("output").value = labForm.elements.threshold.value;
  }

  const ask = (name, body, use) => call(name, body, { files: files() }).then(use, (error) => toast(explain(error)));
  delegate(outcome, "click", "[data-row]", ({ dataset }) =>
    ask("row", { ...scored, of: dataset.of, row: +dataset.row }, openInCheck),
  );
  delegate(form, "click", "[data-example]", () =>
    ask("example", {}, (file) => save([file.text], file.name, file.type)),
  );
  delegate(section, "click", "[data-keep-labels]", () => outcome.querySelector("[data-save=csv]").click());
  delegate(labForm, "click", "[data-cost]", ({ dataset }) => {
    labForm.elements.wrong_cost.value = dataset.cost;
    labForm.elements.wrong_cost.dispatchEvent(new Event("input", { bubbles: true }));
  });
  labForm.addEventListener("input", showThreshold);
  showThreshold();
  return {
    async refresh() {
      await deep.known;
      await live.refresh();
      await lab.refresh();
    },
  };
}

function offerColumns(menu, columns) {
  const [nothing, ...offered] = menu.options;
  if (JSON.stringify(offered.map(({ value }) => value)) === JSON.stringify(columns)) return;
  const chosen = menu.value;
  menu.replaceChildren(nothing, ...columns.map((name) => new Option(name, name, false, name === chosen)));
}
