// Makes the Python interpreter from files that the page fetched, and gives it the module `hallu_page`.

import { loadPyodide, version } from "pyodide";
import { info } from "pyodide/lock";

import { importModule } from "../files.js";
import { ask, tell } from "./messages.js";

const FROM_PAGE = "hallu://runtime/";

// Where PyScript looks for the interpreter.
globalThis.interpreterModule = { version, loadPyodide: load };

async function load(options) {
  holdLock();
  const [{ default: createPyodideModule }, wasm, stdlib, core] = await Promise.all([
    importFromPage("pyodide.asm.js"),
    ...["pyodide.asm.wasm", "python_stdlib.zip", "core.zip"].map((name) => ask("bytes", name)),
  ]);
  const responses = {
    [`${FROM_PAGE}pyodide.asm.wasm`]: new Response(wasm, { headers: { "Content-Type": "application/wasm" } }),
    [`${FROM_PAGE}python_stdlib.zip`]: new Response(stdlib),
  };
  // Pyodide takes these two only through fetch.
  const { fetch } = globalThis;
  globalThis.fetch = async (url) => responses[url];
  const pyodide = await loadPyodide({
    ...options,
    indexURL: FROM_PAGE,
    createPyodideModule,
    lockFileContents: { info, packages: {} },
  });
  globalThis.fetch = fetch;
  pyodide.FS.writeFile("/lib/core.zip", core, { canOwn: true });
  pyodide.registerJsModule("hallu_page", pageModule(pyodide));
  pyodide._api.on_fatal = (error) => tell("failure", { why: `Python stopped (${error}).` });
  return pyodide;
}

/** What hallu_core.hosts.browser.host needs of the browser. */
function pageModule(pyodide) {
  return {
    fail: (why) => tell("failure", { why }),
    progress: (id, update) => tell("progress", { id, update }),
    install: (name) =>
      outcome(async () => pyodide.FS.writeFile(`/lib/${name}`, await ask("bytes", name), { canOwn: true })),
    deep: () => outcome(importDeep),
    read(file, start, end) {
      try {
        return new FileReaderSync().readAsArrayBuffer(file.slice(start, end));
      } catch {
        return undefined;
      }
    },
  };
}

async function outcome(action) {
  try {
    return { value: await action(), failure: "" };
  } catch (error) {
    return { failure: error.message };
  }
}

function importFromPage(name) {
  return importModule(name, () => ask("module", name));
}

async function importDeep() {
  globalThis.halluFiles ??= await ask("table");
  return importFromPage("deep.js");
}

// A killed worker sends no event, but its locks are released, and the page can wait for that.
function holdLock() {
  const name = `hallu-worker-${Math.random()}`;
  const hold = () => new Promise(() => tell("lock", { name }));
  navigator.locks?.request(name, hold).catch(() => {}); // denied wherever storage is
}
