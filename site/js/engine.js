// The page's one way to Python: starts the worker, carries calls to it, and replaces it if it dies.

import { launch } from "./launch.js";

// How long Python may take to notice a cancel before the worker is replaced.
const CANCEL_MS = 3000;
// The page recomputes after a restart, so an input that kills Python could do so for ever.
const MOST_DEATHS_A_MINUTE = 2;

/** The reason to abort with when a newer call takes a call's place. Python is then given all the time it needs. */
export const REPLACED = "replaced";

const listeners = new Set();
const pending = new Map();
let status = { state: "loading" };
let session;
let lastId = 0;
let deaths = [];

/** Starts Python, once. Resolves when it runs, and rejects if it cannot; onState hears of both. */
export function start() {
  session ??= begin();
  return session.python;
}

/** Starts Python afresh. Calls under way are rejected, and all that Python held in memory is gone. */
export function restart(why = "Python was restarted.") {
  if (session) end(why);
  session = begin();
  setState("loading", why);
  return session.python;
}

/** Calls `listener(state, why)` now and at each change. The states are "loading", "running" and "failed". */
export function onState(listener) {
  listeners.add(listener);
  listener(status.state, status.why);
}

/**
 * Asks Python's view `name` to answer `request`. Calls may overlap, and wait if Python is still starting.
 * Rejects with an Error whose `kind` is "input" (with `field`), "cancelled", "crashed" or "bug".
 */
export function call(name, request, { files = {}, onProgress, signal } = {}) {
  const id = ++lastId;
  const python = start();
  const current = session;
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(cancelled());
    const entry = { reject, onProgress };
    pending.set(id, entry);
    const abort = () => {
      reject(cancelled());
      entry.onProgress = undefined;
      if (!entry.sent) pending.delete(id);
      else python.then((worker) => (signal.reason === REPLACED ? worker.cancel(id) : stop(worker, id, current)));
    };
    signal?.addEventListener("abort", abort, { once: true });
    python
      .then((worker) => {
        if (!pending.has(id)) return undefined;
        entry.sent = true;
        return worker.call(id, name, JSON.stringify(request), Object.entries(files)).then(unwrap);
      })
      .then(resolve, (error) => {
        reject(error.kind ? error : failure({ kind: "bug", message: error.message }));
        if (error.kind === "crashed") died(current, error.message);
      })
      .finally(() => {
        pending.delete(id);
        signal?.removeEventListener("abort", abort);
      });
  });
}

function begin() {
  const current = { life: new AbortController() };
  const { signal } = current.life;
  const ended = new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const launched = launch({
    signal,
    onProgress: (id, update) => pending.get(id)?.onProgress?.(update),
    onDeath: (reason) => died(current, reason),
  });
  launched.then(
    () => signal.aborted || setState("running"),
    (error) => died(current, error.message),
  );
  current.python = Promise.race([launched.catch(() => ended), ended]);
  current.python.catch(() => {}); // listeners hear of a failure, so callers of start() need not catch it
  return current;
}

// A worker that ran is replaced. One that never started would only fail again, so the user decides.
function died(current, why) {
  if (current.life.signal.aborted) return;
  deaths = [...deaths.filter((time) => Date.now() - time < 60_000), Date.now()];
  if (status.state === "running" && deaths.length <= MOST_DEATHS_A_MINUTE) {
    restart(why);
  } else {
    end(why);
    setState("failed", why);
  }
}

function end(why) {
  const error = failure({ kind: "crashed", message: why });
  session.life.abort(error);
  for (const { reject } of pending.values()) reject(error);
  pending.clear();
}

// Python answers a cancel as soon as its event loop turns. If it does not, it is stuck.
function stop(worker, id, current) {
  const replace = () => current.life.signal.aborted || restart("Python was restarted to stop a long task.");
  const timer = setTimeout(replace, CANCEL_MS);
  worker.cancel(id).finally(() => clearTimeout(timer));
}

function setState(state, why) {
  status = { state, why };
  for (const listener of listeners) listener(state, why);
}

function unwrap(text) {
  const outcome = JSON.parse(text);
  if (outcome.failure) throw failure(outcome.failure);
  return outcome.reply;
}

function cancelled() {
  return failure({ kind: "cancelled", message: "Stopped." });
}

function failure({ kind, message, field }) {
  return Object.assign(new Error(message), { kind, field });
}
