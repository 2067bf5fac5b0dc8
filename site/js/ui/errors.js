// Errors sit by their field, and a summary lists them.

import { element, quietButton, reveal } from "./dom.js";

const CONTROLS = "input:not([type=file]), select, textarea";

function fieldNamed(scope, name) {
  return [...scope.querySelectorAll("[data-field]")].find((field) => field.dataset.field === name);
}

export function showFieldError(scope, name, message, origin = "from-core") {
  const field = fieldNamed(scope, name);
  if (!field) return;
  const error = element("p", { className: `error ${origin}`, id: `${name}-${origin}` }, message);
  field.append(error);
  reveal(field);
  if (origin !== "from-core") return;
  const control = field.querySelector(CONTROLS);
  if (control) markInvalid(control, error.id);
}

function markInvalid(control, errorId) {
  const hints = control.getAttribute("aria-describedby")?.match(/\S+-hint/g) ?? [];
  control.setAttribute("aria-describedby", [...hints, errorId].join(" ").trim());
  control.ariaInvalid = errorId ? "true" : null;
}

/** Shows `errors`, each `{field, message, kind}`, in place of those shown before. */
export function showErrors(scope, summary, errors) {
  scope.querySelectorAll(".error.from-core").forEach((error) => error.remove());
  for (const control of scope.querySelectorAll("[aria-invalid]")) markInvalid(control, "");
  const lines = errors.map(({ field, message }) => {
    showFieldError(scope, field, message);
    const control = fieldNamed(scope, field)?.querySelector(CONTROLS);
    return element("p", {}, control ? quietButton(message, () => control.focus()) : message);
  });
  const stopped = summary.classList.toggle("stopped", errors[0]?.kind === "cancelled");
  const title = element("h2", {}, stopped ? "Stopped" : "There is a problem");
  summary.replaceChildren(...(lines.length ? [title, ...lines] : []));
  summary.hidden = !lines.length;
}

/** What to tell the user about a failed call to Python. */
export function explain(error) {
  if (error.kind === "input") return error.message;
  if (error.kind === "cancelled") return "You cancelled this run. Your inputs are still here.";
  if (error.kind === "crashed") return `${error.message} Your inputs are still here.`;
  return `Hallu met a fault of its own: ${error.message}`;
}
