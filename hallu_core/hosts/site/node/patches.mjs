// Changes made to PyScript, its libraries and Pyodide as they are bundled, each with what goes wrong without it.
// Each must match exactly once, or the build fails: after an upgrade, check whether its reason still holds.

export const PATCHES = [
  {
    // PyScript lists its editor, terminal and game plug-ins to load on demand. The page uses none, and each would
    // be one more file to ship, check and save for offline use.
    file: "@pyscript/core/src/plugins.js",
    find: /export default \{[^]*\};/g,
    put: "export default {};",
  },
  {
    // PyScript writes its `pyscript` package into every interpreter. It serves the DOM, which the worker never
    // touches, and one of its helpers calls eval, which the page's policy forbids.
    file: "@pyscript/core/src/stdlib/pyscript.js",
    find: /export default \{[^]*\};/g,
    put: "export default {};",
  },
  {
    // This start-up code unpacks and imports that package, so with the package gone it must go too.
    file: "@pyscript/core/src/stdlib.js",
    find: /export const stdlib = python\.join\("\\n"\);/g,
    put: 'export const stdlib = "";',
  },
  {
    // Stock, the worker starts from a blob: address that holds PyScript's own worker. Chromium refuses such a
    // module worker in a sandboxed frame, and our loader for Pyodide must run first. So launch.js gives the
    // address: blob:, or data: where the page has no origin.
    file: "polyscript/esm/worker/xworker.js",
    find: /URL\.createObjectURL\(new Blob\(\[[^]*\],\{type:'text\/javascript'\}\)\)/g,
    put: "args[0].workerURL",
  },
  {
    // The worker's class passes on only the options that it knows, and the patch above needs this one.
    file: "polyscript/esm/worker/class.js",
    find: /xworker\(\{/g,
    put: "xworker({ workerURL: options.workerURL,",
  },
  {
    // Stock, the worker imports Pyodide by its address, from a CDN unless told otherwise. Ours is made from files
    // that the page has already fetched and checked against their hashes, which also works in the one-file app,
    // where there is no address to import from.
    file: "polyscript/esm/interpreters.js",
    find: /import\(\/\* webpackIgnore: true \*\/url\)/g,
    put: "Promise.resolve(globalThis.interpreterModule)",
  },
  {
    // Stock PyScript does not start where IndexedDB is denied: in a sandboxed frame, and in a frame of another site
    // with third-party storage blocked. This cache of packages is unused, since Python's files come as zips.
    file: "polyscript/esm/interpreter/pyodide.js",
    find: /new IDBMapSync\(`\$\{indexURL\}@\$\{version\}`\)/g,
    put: "{ sync() {}, close() {} }",
  },
  {
    // The store of mounted folders opens IndexedDB as soon as it is imported, and fails in the same frames. The
    // page mounts no folder.
    file: "@pyscript/core/src/fs.js",
    find: /new IDBMap\(NAMESPACE\)/g,
    put: "undefined",
  },
  {
    // crypto.randomUUID exists only in a secure context, so a page on plain HTTP, as on an intranet, would not
    // start. The value only names a message channel.
    file: "coincident/src/utils.js",
    find: /crypto\.randomUUID\(\)/g,
    put: 'crypto.getRandomValues(new Uint32Array(4)).join("-")',
  },
  {
    // If the WebAssembly cannot be compiled, as under a host's own stricter policy, Pyodide only logs it and then
    // waits for ever. As an error it reaches the page, which names the cause at once.
    file: "pyodide/pyodide.mjs",
    find: /console\.warn\("wasm instantiation failed!"\),console\.warn\((\w+)\)/g,
    put: "reportError($1)",
  },
];

export function applyPatch({ file, find, put }, source) {
  const matches = source.match(find)?.length ?? 0;
  if (matches !== 1) throw new Error(`The patch to ${file} matches ${matches} times, not once: revise it.`);
  return source.replace(find, put);
}
