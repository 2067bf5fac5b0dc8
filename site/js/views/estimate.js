// The Estimate view: two calculators, one in the document at a time.

import { countFromText } from "../ui/counts.js";
import { valuesOf } from "../ui/dom.js";
import { linkForms } from "../ui/link.js";
import { liveResult } from "../ui/live.js";

export function estimateView(section) {
  const calculators = new Map([...section.querySelectorAll("[data-mode]")].map(setUp));
  const chosen = () => calculators.get(section.querySelector("[name=mode]:checked").value);
  linkForms(section, [...section.querySelectorAll("form")]);

  function arrange() {
    for (const { box } of calculators.values()) if (box !== chosen().box) box.remove();
    chosen().box.hidden = false;
    if (!section.contains(chosen().box)) section.append(chosen().box);
  }

  section.querySelector(".switch").addEventListener("input", () => {
    arrange();
    chosen().refresh();
  });
  return { arrange, refresh: () => chosen().refresh() };
}

function setUp(box) {
  const form = box.querySelector("form");
  const { refresh } = liveResult({
    fields: form,
    outcome: box.querySelector(".outcome"),
    request: () => ({ name: box.dataset.mode, body: valuesOf(form) }),
    onReply() {
      const headline = box.querySelector(".headline dd")?.textContent;
      form.querySelector(".peek span").textContent = headline ? `: ${headline}` : "";
    },
  });
  if (form.elements.text) countFromText(form);
  return [box.dataset.mode, { box, refresh }];
}
