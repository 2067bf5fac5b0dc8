// A growing list of numbered text areas: pasted sources, or samples.

import { element, quietButton } from "./dom.js";

let made = 0;

/** With `splitting`, an area of several lines offers to become one area for each. */
export function textList(form, noun, { splitting = false } = {}) {
  const list = form.querySelector(`[data-texts=${noun}]`);
  const first = list.querySelector("textarea");
  const areas = () => [...list.querySelectorAll("textarea")];

  function renumber() {
    list.querySelectorAll("label").forEach((label, at) => (label.textContent = `${noun} ${at + 1}`));
  }

  function add(value = "") {
    const id = `text-${++made}`;
    const area = element("textarea", { id, value, rows: 3, dir: "auto", spellcheck: false });
    const field = element("div", { className: "field" }, element("label", { htmlFor: id }), area);
    const remove = () => {
      field.remove();
      renumber();
      first.focus();
      first.dispatchEvent(new Event("input", { bubbles: true }));
    };
    field.append(element("div", {}, quietButton(`Remove this ${noun.toLowerCase()}`, remove)));
    list.append(field);
    renumber();
    return area;
  }

  function offerSplit(area) {
    const lines = area.value.split("\n").filter((line) => line.trim());
    area.parentElement.querySelector("[data-split]")?.remove();
    if (!splitting || lines.length < 2) return;
    const split = () => {
      set(areas().flatMap((each) => (each === area ? lines : each.value)));
      first.focus();
      first.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const button = element("button", { type: "button", onclick: split }, `Split these lines into ${lines.length} ${noun.toLowerCase()}s`);
    const offer = element("p", { className: "actions note" }, `This box is read as one ${noun.toLowerCase()}.`, button);
    offer.dataset.split = "";
    area.after(offer);
  }

  function set([text = "", ...others]) {
    areas().slice(1).forEach((area) => area.parentElement.remove());
    first.value = text;
    others.forEach((other) => add(other));
    areas().forEach(offerSplit);
  }

  list.addEventListener("input", ({ target }) => offerSplit(target));
  form.querySelector(`[data-add=${noun}]`).addEventListener("click", () => add().focus());
  return {
    /** Blank areas at the end are left out. One in the middle stays, so that "[3]" still means the third. */
    get() {
      const texts = areas().map((area) => area.value);
      return texts.slice(0, texts.findLastIndex((text) => text.trim()) + 1);
    },
    set,
  };
}
