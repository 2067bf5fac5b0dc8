// The worker's script: our loader for Pyodide, and then PyScript's worker, which calls it.

import "./interpreter.js";
import "polyscript/worker";
