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
    // Another sheet has other columns.
    overrides = "sheet" in more ? more : { ...overrides, ...more };
    onChange();
  }

  // A browser refuses to read a file that has changed on disk, which would strand the labels made on it.
  // The copy waits until Python has accepted the file, so that an oversized one is refused at once.
  async function keepCopy(kept) {
    if (kept.copied) return;
    kept.copied = true;
    try {
      kept.file = new File([await new Response(kept.file.stream()).blob()], kept.file.name);
    } catch {
      // Without room for a copy the file is read from disk, and Python says so if it changes.
    }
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
      if (!html) return;
      redraw(html);
      keepCopy(chosen);
    },
  };
}
