// The deep engine's large files: fetched from this site, checked against their hashes, and kept in the
// browser's Cache Storage. They are kept by hash, so a new release reuses those that it has not changed.
// Both the page and the worker use this module.

import { download, isIntact, locate } from "../files.js";

const CACHE = "hallu-models";

export const RUNTIME = "ort-wasm-simd-threaded.wasm";
const NAMES = [RUNTIME, "nli.onnx", "nli.tokenizer.json", "embedding.onnx", "embedding.tokenizer.json"];

const MESSAGES = {
  absent:
    "This copy of Hallu has no deep engine. The one-file app never has one, and a site has one only if it " +
    "was built with the models.",
  download: "The models could not be downloaded. Check your connection and try again.",
  corrupt: "A downloaded model was damaged, so it was not kept. Try again.",
  full: "There is not enough space on this device to keep the models. Free some space and try again.",
};

/** A failure whose message is meant for the visitor. `kind` is a key of MESSAGES. */
export class ModelError extends Error {
  constructor(kind, cause) {
    super(MESSAGES[kind], { cause });
    this.name = "ModelError";
    this.kind = kind;
  }
}

/** Every file as {name, url, size, sha256}, or none where the site was built without the models. */
export function files() {
  return locate(`deep/${RUNTIME}`) ? NAMES.map((name) => ({ name, ...locate(`deep/${name}`) })) : [];
}

export const totalSize = (some) => some.reduce((sum, file) => sum + file.size, 0);

/** The cache, or null where the browser denies storage. */
export async function openCache() {
  try {
    return await caches.open(CACHE);
  } catch {
    return null;
  }
}

export async function deleteCache() {
  if (await openCache()) await caches.delete(CACHE);
}

export async function missingFrom(cache) {
  const kept = new Set((await cache?.keys())?.map((request) => request.url));
  return files().filter((file) => !kept.has(key(file)));
}

/** What other releases kept and this one does not use. */
export async function staleIn(cache) {
  const wanted = new Set(files().map(key));
  return ((await cache?.keys()) ?? []).filter((request) => !wanted.has(request.url));
}

export async function prune(cache) {
  await Promise.all((await staleIn(cache)).map((request) => cache.delete(request)));
}

/** The kept bytes, or null if they are not there or no longer intact. */
export async function read(cache, file) {
  try {
    const bytes = new Uint8Array(await (await cache.match(key(file))).arrayBuffer());
    return (await isIntact(bytes, file)) ? bytes : null;
  } catch {
    return null;
  }
}

export async function keep(cache, file, bytes) {
  try {
    await cache.put(key(file), new Response(bytes));
  } catch (error) {
    throw new ModelError("full", error);
  }
}

/** Resolves to the file's checked bytes. `onBytes` gets the count so far. */
export async function receive(file, onBytes, signal) {
  try {
    // "no-store" spares the disk a second copy.
    return await download(`deep/${file.name}`, { onBytes, signal, cache: "no-store" });
  } catch (error) {
    throw signal?.aborted ? error : new ModelError(error.damaged ? "corrupt" : "download", error);
  }
}

function key(file) {
  return new URL(`/${CACHE}/${file.sha256}`, file.url).href;
}
