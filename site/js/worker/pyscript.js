// PyScript, as a file of its own so that the first screen does not wait for it.

import { PyWorker, hooks } from "@pyscript/core";

// This hook is sent to the worker as text and evaluated there, which the page's policy forbids.
hooks.worker.onBeforeRunAsync.clear();

/** Runs `entry` in a worker. `onWorker` gets the worker at once; the promise waits until Python has run. */
export async function startWorker(entry, workerURL, onWorker) {
  // PyScript reads its hooks only once it has defined its element.
  await customElements.whenDefined("py-script");
  hooks.main.onWorker.clear();
  hooks.main.onWorker.add((_, worker) => onWorker(worker));
  // Nothing is fetched from these addresses, but without them PyScript would name a CDN.
  const addresses = { version: "hallu://runtime/pyodide.mjs", configURL: "hallu://runtime/config.txt" };
  await PyWorker(entry, { ...addresses, config: {}, workerURL });
}
