// The address's fragment: `#view?v=1&choice=value`. It holds the view and the choices, never pasted text.
// Bookmarks and embeds rely on it, so a later format must go on reading this one.

import { element, reveal } from "./dom.js";
import { showFieldError } from "./errors.js";

const VERSION = "1";
// Whatever else is in a number's field may be text that was pasted there by mistake.
// Python reads the digits of any script, so these are as wide as what it takes for a number.
const NUMBER = /^[-+−－＋]?[\p{Nd}.,．，]{0,50}(e[-+−]?\p{Nd}{1,2})?\s*[%％]?$/iu;

const swapped = new WeakMap();
const restored = new WeakSet();
const within = (parent) => [...parent.querySelectorAll("[data-link]")];
const absentForms = (section) => (swapped.get(section) ?? []).filter((form) => !section.contains(form));
const linked = (section) => [section, ...absentForms(section)].flatMap(within);
const ticks = (control) => control.type === "radio" || control.type === "checkbox";

/** Makes these forms part of a view's link even while they are out of the document. */
export function linkForms(section, forms) {
  swapped.set(section, forms);
}

/** Whether a saved link has set this view's choices, so that no default may change them. */
export function setByLink(section) {
  return restored.has(section);
}

/** The view and choices that the address names, and what is wrong with it. */
export function readLink(viewNames) {
  const [name, query] = location.hash.slice(1).split(/\?(.*)/s);
  const choices = new URLSearchParams(query);
  const version = choices.get("v") ?? VERSION;
  choices.delete("v");
  const known = viewNames.includes(name);
  const problems = [];
  if (name && !known) problems.push(`This link names a view, “${name}”, that Hallu does not have.`);
  if (version !== VERSION) problems.push("This link is damaged or from a newer Hallu. Check its choices.");
  return { view: known ? name : viewNames[0], choices, problems, saved: Boolean(query) };
}

/** Sets the controls from a link. `arrange` lets the view swap in the form that a choice asks for. */
export function restoreChoices(section, { choices, problems, saved }, arrange) {
  // A saved link sets the whole view: what it leaves out is off. A bare one leaves the view as it was.
  if (saved) {
    restored.add(section);
    linked(section).forEach(reset);
  }
  const refused = [...choices].filter(([name, value]) => !choose(section, name, value));
  arrange?.();
  const messages = [...problems];
  section.querySelectorAll(".error.from-link").forEach((error) => error.remove());
  for (const [name, value] of refused) {
    const message = `The link gives “${value}” for ${name}, which is not a choice here. It was left out.`;
    showFieldError(section, name, message, "from-link");
    messages.push(message);
  }
  const banner = document.getElementById("link-problem");
  banner.replaceChildren(...messages.map((message) => element("p", {}, message)));
  banner.hidden = !messages.length;
  if (!messages.length && !saved && changed(section).length) writeLink(section);
}

export function writeLink(section) {
  document.getElementById("link-problem").hidden = true;
  section.querySelectorAll(".error.from-link").forEach((error) => error.remove());
  try {
    history.replaceState(null, "", fragment(section));
  } catch {
    // Some sandboxed frames may not change their address. Copy link still works there.
  }
}

/** The address of this view with its choices, for a link or for a frame. */
export function addressOf(section, embedded) {
  const address = new URL(location.href);
  address.search = embedded ? "?embed" : "";
  address.hash = fragment(section);
  return address.href;
}

// Every choice is written, not only those that differ, so that a bookmark outlasts a change of defaults.
function fragment(section) {
  const shown = [section, ...absentForms(section).filter((form) => changed(form).length)].flatMap(within);
  const chosen = shown.filter((each) => (ticks(each) ? each.checked : each.type === "text" || each.value));
  // What is no number is written as empty, so that the link cannot open on a score that nobody asked for.
  const written = ({ type, value }) => (type !== "text" || NUMBER.test(value.trim()) ? value : "");
  const pairs = [["v", VERSION], ...chosen.map((control) => [control.name, written(control)])];
  return `#${section.dataset.view}?${new URLSearchParams(pairs)}`;
}

function defaultValue(control) {
  if (!control.options) return control.defaultValue;
  return ([...control.options].find((option) => option.defaultSelected) ?? control.options[0]).value;
}

function changed(parent) {
  return linked(parent).filter((control) =>
    ticks(control) ? control.checked !== control.defaultChecked : control.value !== defaultValue(control),
  );
}

function reset(control) {
  if (ticks(control)) control.checked = control.defaultChecked;
  else control.value = defaultValue(control);
}

function choose(section, name, value) {
  const control = linked(section).find((each) => each.name === name && accepts(each, value));
  if (!control) return false;
  if (ticks(control)) control.checked = true;
  else control.value = value;
  if (!ticks(control) && value !== defaultValue(control)) reveal(control);
  return true;
}

function accepts(control, value) {
  if (ticks(control)) return control.value === value;
  if (control.options) return [...control.options].some((option) => option.value === value);
  if (control.type === "range") return value !== "" && +value >= +control.min && +value <= +control.max;
  // The core judges a typed number, and answers by its field.
  return true;
}
