// The address's fragment: `#view?v=1&choice=value`. It holds the view and the choices, never pasted text.
// Bookmarks and embeds rely on it, so a later format must go on reading this one.

import { element, reveal } from "./dom.js";
import { showFieldError } from "./errors.js";

const VERSION = "1";
// Whatever else is in a number's field may be text that was pasted there by mistake.
const NUMBER = /^[-+]?[\d.,]{0,20} ?%?$/;

const linked = (section) => [...section.querySelectorAll("[data-link]")];
const ticks = (control) => control.type === "radio" || control.type === "checkbox";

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
  return { view: known ? name : viewNames[0], choices, problems };
}

/** Sets the controls from a link. `arrange` lets the view swap in the form that a choice asks for. */
export function restoreChoices(section, { choices, problems }, arrange) {
  // A link with choices sets the whole view. A bare one leaves it as it was.
  const named = [...choices];
  const apply = () => {
    if (named.length) linked(section).forEach(reset);
    return named.filter(([name, value]) => !choose(section, name, value));
  };
  apply();
  arrange?.();
  const messages = [...problems];
  section.querySelectorAll(".error.from-link").forEach((error) => error.remove());
  for (const [name, value] of apply()) {
    const message = `The link gives “${value}” for ${name}, which is not a choice here. It was left out.`;
    showFieldError(section, name, message, "from-link");
    messages.push(message);
  }
  const banner = document.getElementById("link-problem");
  banner.replaceChildren(...messages.map((message) => element("p", {}, message)));
  banner.hidden = !messages.length;
  if (!messages.length && !named.length && changed(section).length) writeLink(section);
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
  const chosen = linked(section).filter((control) => {
    if (ticks(control)) return control.checked;
    return control.type === "text" ? NUMBER.test(control.value.trim()) : control.value;
  });
  const pairs = [["v", VERSION], ...chosen.map((control) => [control.name, control.value])];
  return `#${section.dataset.view}?${new URLSearchParams(pairs)}`;
}

function defaultValue(control) {
  if (!control.options) return control.defaultValue;
  return ([...control.options].find((option) => option.defaultSelected) ?? control.options[0]).value;
}

function changed(section) {
  return linked(section).filter((control) =>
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
