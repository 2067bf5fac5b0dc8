// The buttons under a result. Python writes every format from the same inputs as the result on show.

import { call } from "../engine.js";
import { copy, save, toast } from "./clipboard.js";
import { delegate, element } from "./dom.js";
import { explain } from "./errors.js";
import { addressOf } from "./link.js";
import { now, printOrExplain } from "./print.js";

const SLOW_MS = 400;

export function exportBar(bar, request) {
  async function written(button, format, use) {
    if (button.ariaDisabled) return;
    const { name, body, files } = request();
    // A long export arrives in parts, so that Python never holds all of it.
    const parts = [];
    const onProgress = ({ part }) => part && parts.push(new Blob([part]));
    // Not `disabled`, which would drop the keyboard's focus.
    button.ariaDisabled = "true";
    const slow = setTimeout(() => toast("Preparing it…", { lasting: true }), SLOW_MS);
    const answered = call(name, { ...body, format, date: now() }, { files, onProgress });
    try {
      const reply = await answered.finally(() => clearTimeout(slow));
      await use(reply, [...parts, reply.text]);
    } catch (error) {
      toast(explain(error));
    }
    button.ariaDisabled = null;
  }

  delegate(bar, "click", "[data-copy]", (button) =>
    written(button, button.dataset.copy, (reply) => copy(reply.text, reply.rich)),
  );
  delegate(bar, "click", "[data-save]", (button) =>
    written(button, button.dataset.save, (reply, parts) => save(parts, reply.name, reply.type)),
  );
  delegate(bar, "click", "[data-print]", printOrExplain);
  delegate(bar, "click", "[data-share]", ({ dataset }) => {
    const embedded = dataset.share === "embed";
    const address = addressOf(bar.closest("[data-view]"), embedded);
    copy(embedded ? frameFor(address) : address);
    bar.querySelector(".local").textContent = localWarning(embedded);
  });
}

function localWarning(embedded) {
  const what = embedded ? "This code" : "This link";
  if (location.protocol === "file:") {
    const instead = embedded ? "host Hallu on a web server" : "send the file, or copy the result itself";
    return `${what} holds the path of a local file, and works only on this computer. To share, ${instead}.`;
  }
  const local = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(location.hostname);
  return local ? `${what} works only on this computer, while Hallu is being served here.` : "";
}

function frameFor(src) {
  return element("iframe", { src, title: "Hallu", width: "100%", height: "900" }).outerHTML;
}
