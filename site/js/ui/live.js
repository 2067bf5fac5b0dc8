// Keeps a result in step with its form: asks Python after each edit, and shows the reply or the error.

import { REPLACED, call } from "../engine.js";
import { delegate, redraw } from "./dom.js";
import { explain, showErrors } from "./errors.js";
import { exportBar } from "./exports.js";
import { progressBar } from "./progress.js";

const TYPING_PAUSE_MS = 250;
const SLOW_MS = 700;

/**
 * `request(exporting)` gives `{name, body, files}` for Python. `onReply(reply)` sees each reply once it is
 * shown, and `onUpdate(update)` each report of progress. `fields` is the element that holds the inputs, and
 * `outcome` the one that holds the result.
 */
export function liveResult({ fields, outcome, request, onReply, onUpdate }) {
  const [summary, result, announcer, exports] = [".problems", ".result", "[role=status]", ".exports"].map(
    (selector) => outcome.querySelector(selector),
  );
  const progress = progressBar(outcome.querySelector(".progress"), () => running.abort());
  let running;
  let asked;
  let latest;
  let crashedOn;
  let timer;

  function show(reply) {
    showErrors(fields, summary, reply.errors ?? []);
    // A result that no longer matches the inputs must not stay on show.
    redraw(result, reply.html ?? "");
    result.ariaBusy = null;
    if (exports) exports.hidden = !reply.html || Boolean(reply.partial);
    announcer.textContent = reply.partial ? "" : (result.querySelector(".finding")?.textContent ?? "");
    onReply?.(reply);
  }

  // main.js refreshes once Python is back. Inputs that crash it twice wait for the user, or it would never end.
  function retryAfterCrash() {
    const again = crashedOn !== asked || document.documentElement.dataset.engine === "failed";
    crashedOn = asked;
    if (again) asked = undefined;
  }

  async function ask({ name, body, files }, controller) {
    const current = () => running === controller;
    const slow = setTimeout(() => current() && progress.show({ label: "Working…" }), SLOW_MS);
    let partial;
    const onProgress = (update) => {
      clearTimeout(slow);
      progress.show(update);
      onUpdate?.(update);
      if (update.html) show((partial = { ...update, partial: true }));
    };
    const reply = await call(name, body, { files, onProgress, signal: controller.signal }).catch((error) => {
      if (error.kind === "crashed" && current()) retryAfterCrash();
      return { ...partial, errors: [{ field: error.field, message: explain(error) }] };
    });
    clearTimeout(slow);
    if (!current()) return;
    running = undefined;
    progress.hide();
    show(reply);
  }

  /** Resolves once the result for the newest inputs is shown. Unchanged inputs run again only if `forced`. */
  async function refresh(forced = false) {
    clearTimeout(timer);
    const wanted = request(false);
    const identity = JSON.stringify(wanted.body);
    if (identity !== asked || (forced && !running)) {
      asked = identity;
      running?.abort(REPLACED);
      running = new AbortController();
      latest = ask(wanted, running);
    }
    result.ariaBusy = running ? "true" : null;
    for (let awaited; awaited !== latest; ) await (awaited = latest);
  }

  async function runAndShow() {
    const done = refresh(true);
    outcome.scrollIntoView({ block: "nearest" });
    const focused = document.activeElement;
    await done;
    // Somebody who has moved on during a long run is left where they are.
    if (document.activeElement === focused) (summary.hidden ? result : summary).focus();
  }

  fields.addEventListener("input", ({ target }) => {
    if (target.type === "file") return;
    result.ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(refresh, target.matches("textarea, [type=text]") ? TYPING_PAUSE_MS : 0);
  });
  // Not the submit event: a sandboxed frame never fires it.
  delegate(fields, "click", "[data-run]", runAndShow);
  delegate(fields, "keydown", "input[type=text], textarea", (control, event) => {
    const wanted = control.type === "text" || event.ctrlKey || event.metaKey;
    if (event.key !== "Enter" || event.isComposing || !wanted) return;
    event.preventDefault();
    runAndShow();
  });
  fields.addEventListener("submit", (event) => event.preventDefault());
  if (exports) exportBar(exports, () => request(true));
  return { refresh };
}
