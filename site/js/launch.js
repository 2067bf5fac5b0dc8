// Starts one worker: fetches its files, all at once, and serves its requests for them.

import { download, fileTable, importModule, locate, moduleSource, scriptURL } from "./files.js";

const FIRST_FILES = ["worker.js", "worker.py", "core.zip", "python_stdlib.zip", "pyodide.asm.wasm"];
// Counted from when the large files have arrived, so it does not depend on the connection.
const START_MS = 120_000;

/**
 * Resolves with the functions that worker.py exports. Aborting `signal` ends the worker.
 * `onDeath(why)` is called if the worker fails, whether before or after that.
 */
export async function launch({ signal, onProgress, onDeath }) {
  if (!globalThis.WebAssembly || !globalThis.Worker) {
    throw new Error("This browser has WebAssembly or workers turned off. Allow them, or use another browser.");
  }
  const early = new Map(FIRST_FILES.map((name) => [name, download(name, { signal })]));
  const arrived = Promise.all(early.values());
  const started = startPython(early, { signal, onProgress, onDeath });
  let timer;
  const late = new Promise((_, reject) => {
    const giveUp = () => reject(new Error("Python did not start in two minutes."));
    arrived.then(() => (timer = setTimeout(giveUp, START_MS)), reject);
  });
  try {
    return await Promise.race([started, late]);
  } finally {
    clearTimeout(timer);
  }
}

async function startPython(early, listeners) {
  const [{ startWorker }, script] = await Promise.all([
    importModule("pyscript.js"),
    early.get("worker.js"),
    early.get("worker.py"),
  ]);
  listeners.signal.throwIfAborted();
  let worker;
  await startWorker(locate("worker.py").url, await workerURL(script), (created) => {
    worker = created;
    attend(worker, early, listeners);
  });
  return { call: worker.sync.call, cancel: worker.sync.cancel };
}

// Both kinds of address make the worker inherit the page's policy. A page without an origin (a sandboxed
// frame, a local file) can start only the second.
function workerURL(script) {
  if (globalThis.origin !== "null") return scriptURL(script);
  return `data:text/javascript;charset=utf-8,${encodeURIComponent(new TextDecoder().decode(script))}`;
}

function attend(worker, early, { signal, onProgress, onDeath }) {
  async function reply(id, produce) {
    try {
      const value = await produce();
      worker.postMessage({ hallu: "reply", id, value }, value.buffer ? [value.buffer] : []);
    } catch (error) {
      worker.postMessage({ hallu: "reply", id, failure: error.message });
    }
  }
  const handlers = {
    bytes: ({ id, name }) => reply(id, () => early.get(name) ?? download(name)),
    module: ({ id, name }) => reply(id, () => moduleSource(name)),
    table: ({ id }) => reply(id, fileTable),
    progress: ({ id, update }) => onProgress(id, JSON.parse(update)),
    failure: ({ why }) => onDeath(why),
    lock: ({ name }) => navigator.locks.request(name, () => onDeath("The browser stopped Python.")),
  };
  worker.addEventListener("message", ({ data }) => handlers[data?.hallu]?.(data));
  worker.addEventListener("error", (event) => {
    event.preventDefault();
    onDeath(event.message ? `Python stopped (${event.message}).` : "The browser would not start a worker.");
  });
  if (signal.aborted) worker.terminate();
  signal.addEventListener("abort", () => worker.terminate());
}
