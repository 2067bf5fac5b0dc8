// Compiles Python sources to bytecode with the interpreter that will load it in the browser.
// Job: {sources: [{name, base64, optimize}], stdlib: a compiled standard library to start faster, or null}.
// Result: each source's .pyc file, as base64.

import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

// Flag 1 marks the file as hash-based and unchecked: it holds no time, so builds are reproducible.
const COMPILE = `
import base64, importlib.util, marshal

def compile_source(name, encoded, optimize):
    source = base64.b64decode(encoded)
    code = compile(source, name, "exec", dont_inherit=True, optimize=optimize)
    header = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + importlib.util.source_hash(source)
    return base64.b64encode(header + marshal.dumps(code)).decode()

compile_source
`;

try {
  const { sources, stdlib } = await json(process.stdin);
  const { loadPyodide } = await import(pathToFileURL(join(process.argv[2], "pyodide/pyodide.mjs")));
  // The columns that a traceback underlines are a seventh of the size. Its line numbers stay.
  const env = { PYTHONNODEBUGRANGES: "1" };
  const pyodide = await loadPyodide({ stdLibURL: stdlib ?? undefined, env });
  const compile = pyodide.runPython(COMPILE);
  console.log(JSON.stringify(sources.map(({ name, base64, optimize }) => compile(name, base64, optimize))));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
