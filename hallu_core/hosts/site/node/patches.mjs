// Changes made to third-party sources as they are bundled. Each must match exactly once, or the build fails.

export const PATCHES = [
  {
    why: "The editor, terminal and game plug-ins are unused, and each would be one more download.",
    file: "@pyscript/core/src/plugins.js",
    find: /export default \{[^]*\};/g,
    put: "export default {};",
  },
  {
    why: "PyScript's Python helpers serve the DOM, which the worker never touches, and one of them calls eval.",
    file: "@pyscript/core/src/stdlib/pyscript.js",
    find: /export default \{[^]*\};/g,
    put: "export default {};",
  },
  {
    why: "Without its helpers there is no package to import.",
    file: "@pyscript/core/src/stdlib.js",
    find: /export const stdlib = python\.join\("\\n"\);/g,
    put: 'export const stdlib = "";',
  },
  {
    why: "The worker starts from our script, at an address of a kind that the frame allows.",
    file: "polyscript/esm/worker/xworker.js",
    find: /URL\.createObjectURL\(new Blob\(\[[^]*\],\{type:'text\/javascript'\}\)\)/g,
    put: "args[0].workerURL",
  },
  {
    why: "Passes that address on.",
    file: "polyscript/esm/worker/class.js",
    find: /xworker\(\{/g,
    put: "xworker({ workerURL: options.workerURL,",
  },
  {
    why: "The interpreter is made from files that the page has already fetched and checked.",
    file: "polyscript/esm/interpreters.js",
    find: /import\(\/\* webpackIgnore: true \*\/url\)/g,
    put: "Promise.resolve(globalThis.interpreterModule)",
  },
  {
    why: "The package cache is unused, and opening IndexedDB stops the start wherever storage is denied.",
    file: "polyscript/esm/interpreter/pyodide.js",
    find: /new IDBMapSync\(`\$\{indexURL\}@\$\{version\}`\)/g,
    put: "{ sync() {}, close() {} }",
  },
  {
    why: "Likewise the store of mounted folders, which would be opened on import.",
    file: "@pyscript/core/src/fs.js",
    find: /new IDBMap\(NAMESPACE\)/g,
    put: "undefined",
  },
  {
    why: "A page on plain HTTP, as on an intranet, has no crypto.randomUUID.",
    file: "coincident/src/utils.js",
    find: /crypto\.randomUUID\(\)/g,
    put: 'crypto.getRandomValues(new Uint32Array(4)).join("-")',
  },
  {
    why: "Pyodide only logs this failure, and would then wait for ever.",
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
