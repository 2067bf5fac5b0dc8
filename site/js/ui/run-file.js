// One file of the Measure view, with the mapping of its columns.

import { delegate, element, quietButton } from "./dom.js";
import { acceptFiles } from "./files.js";
import { redrawer } from "./redraw.js";

export function runFile(box, onChange) {
  const list = box.querySelector(".files");
  const mapping = box.querySelector("[data-mapping]");
  const redraw = redrawer(mapping);
  let chosen;
  let overrides = {};

  function choose(next) {
    chosen = next;
    overrides = {};
    redraw("");
    list.replaceChildren(...(chosen ? [item(chosen.file.name)] : []));
    onChange();
  }

  function item(name) {
    const remove = () => {
      box.querySelector("[type=file]").focus();
      choose(undefined);
    };
    const caption = element("strong", {}, `${box.dataset.caption} `);
    const title = element("span", {}, caption, element("bdi", {}, name));
    return element("li", {}, title, quietButton("Remove", remove, `Remove ${name}`));
  }

  function override(more) {
    overrides = { ...overrides, ...more };
    onChange();
  }

  acceptFiles(box, ([first]) => choose(first));
  delegate(mapping, "input", "[data-map]", ({ dataset, value }) => override({ [dataset.map]: value || null }));
  delegate(mapping, "click", "[data-choice]", ({ dataset }) => override(JSON.parse(dataset.choice)));
  return {
    chosen: () => chosen,
    described: () => chosen && { key: chosen.key, name: chosen.file.name, overrides },
    /** `mappings` has the HTML for each file's mapping, by key. */
    show(mappings) {
      const html = mappings?.[chosen?.key];
      if (html) redraw(html);
    },
  };
}
