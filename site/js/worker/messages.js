// The worker's end of its messages with launch.js. Calls to Python do not pass here: PyScript carries those.

const waiting = new Map();
let lastId = 0;

addEventListener("message", (event) => {
  if (!event.data?.hallu) return;
  event.stopImmediatePropagation();
  const { id, value, failure } = event.data;
  const { resolve, reject } = waiting.get(id);
  waiting.delete(id);
  if (failure) reject(new Error(failure));
  else resolve(value);
});

// The page hears of uncaught errors by itself. PyScript would look for a handler in Python, and fail to.
addEventListener("error", (event) => event.stopImmediatePropagation());

export function tell(kind, details) {
  postMessage({ hallu: kind, ...details });
}

/** Asks the page for a file's "bytes", the source of a "module", or the "table" of files. */
export function ask(kind, name) {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, { resolve, reject });
    tell(kind, { id: lastId, name });
  });
}
