// Fetches the engine's files by name. The build lists them in the page, with their sizes and hashes; in the
// one-file app their addresses are data: URLs.

// Slow connections are fine. One on which no byte of any file has arrived for this long is not.
const STALL_MS = 45_000;

const modules = new Map();
const asked = new Set();
let lastByteAt = 0;
let failedImports = 0;

/** The {url, size, sha256} of a file, or undefined if this build does not have it. */
export function locate(name) {
  return fileTable()[name];
}

/** The worker has no document to read this from, and sets it from the page's. */
export function fileTable() {
  if (!globalThis.halluFiles) {
    globalThis.halluFiles = JSON.parse(document.getElementById("hallu-files").textContent);
    for (const entry of Object.values(globalThis.halluFiles)) {
      if (!isEmbedded(entry)) entry.url = new URL(entry.url, document.baseURI).href;
    }
  }
  return globalThis.halluFiles;
}

export function isEmbedded({ url }) {
  return url.startsWith("data:");
}

/**
 * A file's bytes, checked against its hash. `onBytes` gets the count so far. Rejects with the signal's reason,
 * or with a message for the user; that error has `damaged` set if the wrong bytes arrived.
 */
export async function download(name, { onBytes, signal, cache = "default" } = {}) {
  const entry = locate(name);
  // A second try goes past the browser's cache, which may hold a damaged copy.
  for (const mode of cache === "default" ? [cache, "reload"] : [cache]) {
    const bytes = await receive(name, entry, { onBytes, signal, cache: mode });
    if (bytes && (await isIntact(bytes, entry))) return bytes;
  }
  throw Object.assign(new Error(`The file ${name} is damaged.`), { damaged: true });
}

export async function isIntact(bytes, { size, sha256 }) {
  if (bytes.length !== size) return false;
  if (!crypto.subtle) return true; // a page on plain HTTP cannot hash
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") === sha256;
}

/** What to import a module from: its address, or its bytes if it is embedded. */
export async function moduleSource(name) {
  const entry = locate(name);
  if (!entry) throw new Error("This copy of Hallu was built without it.");
  if (isEmbedded(entry)) return download(name);
  // An import checks no hash. If the first one failed on a damaged copy in the cache, this replaces it.
  if (asked.has(name)) await download(name);
  asked.add(name);
  return entry.url;
}

/** Imports a module, at most once: PyScript cannot be loaded twice. `find` gives its source by name. */
export function importModule(name, find = moduleSource) {
  if (!modules.has(name)) {
    modules.set(name, find(name).then((source) => importSource(name, source)));
    modules.get(name).catch(() => modules.delete(name));
  }
  return modules.get(name);
}

async function importSource(name, source) {
  const url = typeof source === "string" ? source : scriptURL(source);
  try {
    // Browsers remember a failed import by its address, so a retry needs a new one.
    return await import(failedImports ? `${url}#${failedImports}` : url);
  } catch (error) {
    failedImports += 1;
    throw new Error(`The file ${name} did not load (${error.message}).`);
  }
}

export function scriptURL(bytes) {
  return URL.createObjectURL(new Blob([bytes], { type: "text/javascript" }));
}

async function receive(name, entry, { onBytes, signal, cache }) {
  signal?.throwIfAborted();
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  signal?.addEventListener("abort", stop);
  lastByteAt = performance.now();
  const watch = setInterval(() => performance.now() - lastByteAt > STALL_MS && stop(), 1000);
  let response;
  try {
    response = await fetch(entry.url, { cache, signal: stopper.signal });
    if (response.ok) return await readAll(response.body, entry, onBytes);
  } catch {
    signal?.throwIfAborted();
    if (isEmbedded(entry)) return undefined;
    const cause = stopper.signal.aborted ? "stopped arriving" : "could not be fetched";
    throw new Error(`The file ${name} ${cause}. Check the connection.`);
  } finally {
    clearInterval(watch);
    signal?.removeEventListener("abort", stop);
  }
  throw new Error(`The site answered ${response.status} for the file ${name}. Reloading the page may help.`);
}

/** The body, or undefined if it is longer than it should be. */
async function readAll(body, { size, gzip }, onBytes) {
  const reader = (gzip ? body.pipeThrough(new DecompressionStream("gzip")) : body).getReader();
  const bytes = new Uint8Array(size);
  let count = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    if (count + part.value.length > size) return reader.cancel();
    bytes.set(part.value, count);
    count += part.value.length;
    lastByteAt = performance.now();
    onBytes?.(count);
  }
  return bytes.subarray(0, count);
}
