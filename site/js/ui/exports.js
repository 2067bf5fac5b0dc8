// The buttons under a result. Python writes every format from the same inputs as the result on show.

import { call } from "../engine.js";
import { copy, save, toast } from "./clipboard.js";
import { delegate, element } from "./dom.js";
import { explain } from "./errors.js";
import { addressOf } from "./link.js";
import { now } from "./print.js";

export function exportBar(bar, request) {
  async function written(format, use) {
    const { name, body, files } = request();
    // A long export arrives in parts, so that Python never holds all of it.
    const parts = [];
    const onProgress = ({ part }) => part && parts.push(new Blob([part]));
    try {
      const reply = await call(name, { ...body, format, date: now() }, { files, onProgress });
      await use(reply, [...parts, reply.text]);
    } catch (error) {
      toast(explain(error));
    }
  }

  delegate(bar, "click", "[data-copy]", ({ dataset }) =>
    written(dataset.copy, (reply) => copy(reply.text, reply.rich)),
  );
  delegate(bar, "click", "[data-save]", ({ dataset }) =>
    written(dataset.save, (reply, parts) => save(parts, reply.name, reply.type)),
  );
  delegate(bar, "click", "[data-print]", () => print());
  delegate(bar, "click", "[data-share]", ({ dataset }) => {
    const embedded = dataset.share === "embed";
    const address = addressOf(bar.closest("[data-view]"), embedded);
    copy(embedded ? frameFor(address) : address);
  });
}

function frameFor(src) {
  return element("iframe", { src, title: "Hallu", width: "100%", height: "900" }).outerHTML;
}
