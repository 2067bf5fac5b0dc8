// Keeps a result in step with its form: asks Python after each edit, and shows the reply or the error.

import { REPLACED, call, onState } from "../engine.js";
import { delegate } from "./dom.js";
import { explain, showErrors } from "./errors.js";
import { exportBar } from "./exports.js";
import { progressBar } from "./progress.js";
import { redrawer } from "./redraw.js";

const TYPING_PAUSE_MS = 250;
const STILL_THE_EXAMPLE = "Hallu is not running. The result below is the worked example, not yours.";

/**
 * `request(exporting)` gives `{name, body, files}` for Python. `onReply(reply)` sees each reply once it is
 * shown, and `onUpdate(update)` each report of progress. `fields` is the element that holds the inputs, and
 * `outcome` the one that holds the result. It has `data-pending` until the result belongs to the inputs.
 * `draw(html)` is for a view whose `html` comes in parts.
 */
export function liveResult({ fields, outcome, request, draw, onReply, onUpdate }) {
  const [summary, result, announcer, exports] = [".problems", ".result", "[role=status]", ".exports"].map(
    (selector) => outcome.querySelector(selector),
  );
  const progress = progressBar(outcome.querySelector(".progress"), () => running.abort());
  const redraw = draw ?? redrawer(result);
  let engine;
  let shown;
  let running;
  let asked;
  let latest;
  let crashedOn;
  let timer;

  function markPending() {
    outcome.toggleAttribute("data-pending", Boolean(running || timer || !asked));
    result.ariaBusy = running || timer ? "true" : null;
  }

  function show(reply) {
    shown = reply;
    showErrors(fields, summary, reply.errors ?? []);
    // A result that no longer matches the inputs must not stay on show.
    redraw(reply.html ?? "");
    result.ariaBusy = null;
    if (exports) exports.hidden = !reply.html || Boolean(reply.partial);
    announcer.textContent = reply.partial ? "" : (result.querySelector(".finding")?.textContent ?? "");
    onReply?.(reply);
  }

  function keepExample() {
    asked = undefined;
    showErrors(fields, summary, [{ message: STILL_THE_EXAMPLE }]);
  }

  function clear() {
    asked = undefined;
    show({});
    markPending();
  }

  // main.js refreshes once Python is back. Inputs that crash it twice wait for the user, or it never ends.
  function retryAfterCrash() {
    const again = crashedOn !== asked || engine === "failed";
    crashedOn = asked;
    if (again) asked = undefined;
  }

  async function ask({ name, body, files }, controller) {
    let partial;
    const onProgress = (update) => {
      progress.show(update);
      onUpdate?.(update);
      if (update.html) show((partial = { ...update, partial: true }));
    };
    progress.show({ label: engine === "running" ? "Working…" : "Starting on this device…" });
    const reply = await call(name, body, { files, onProgress, signal: controller.signal }).catch((error) => {
      if (error.kind === "crashed" && running === controller) retryAfterCrash();
      return { ...partial, errors: [{ ...error, message: explain(error) }] };
    });
    if (running !== controller) return;
    running = undefined;
    const fromCancel = progress.hasFocus();
    progress.hide();
    if (shown || engine === "running") show(reply);
    else keepExample();
    markPending();
    if (fromCancel) focusOutcome();
  }

  /** Resolves once the result for the newest inputs is shown. Unchanged inputs run again only if `forced`. */
  async function refresh(forced = false) {
    timer = clearTimeout(timer);
    const wanted = request(false);
    const identity = JSON.stringify(wanted.body);
    if (identity !== asked || (forced && !running)) {
      asked = identity;
      running?.abort(REPLACED);
      running = new AbortController();
      latest = ask(wanted, running);
    }
    markPending();
    for (let awaited; awaited !== latest; ) await (awaited = latest);
  }

  function focusOutcome() {
    const target = summary.hidden ? result : summary;
    target.focus({ preventScroll: true });
    // Focus alone leaves a tall result where it is, even with only its first line in sight.
    const { top } = target.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) outcome.scrollIntoView();
  }

  async function runAndShow() {
    const done = refresh(true);
    outcome.scrollIntoView({ block: "nearest" });
    const focused = document.activeElement;
    await done;
    // Somebody who has moved on during a long run is left where they are.
    if (document.activeElement === focused) focusOutcome();
  }

  onState((state) => {
    engine = state;
    // A new Python knows nothing of the rows behind this result. A cancelled run stays cancelled.
    if (state !== "running" && !running && shown?.html && !shown.partial) asked = undefined;
    markPending();
  });
  fields.addEventListener("input", ({ target }) => {
    if (target.type === "file") return;
    clearTimeout(timer);
    timer = setTimeout(refresh, target.matches("textarea, [type=text]") ? TYPING_PAUSE_MS : 0);
    markPending();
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
  return { refresh, clear, run: runAndShow };
}
