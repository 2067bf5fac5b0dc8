// What the page's deep-engine controls call: is it there, get it, remove it.

import {
  ModelError,
  deleteCache,
  files,
  keep,
  missingFrom,
  openCache,
  prune,
  receive,
  staleIn,
  totalSize,
} from "./store.js";

export { deleteCache as remove };

/**
 * `available`: the site has the models. `bytes`: their size. `installed`: they are kept on this device.
 * `missing`: how many of the bytes are still to be downloaded. `outdated`: the device has the models of
 * another release instead, which `install` clears away.
 */
export async function status() {
  const available = files().length > 0;
  const cache = available ? await openCache() : null;
  const missing = totalSize(await missingFrom(cache));
  const outdated = missing > 0 && (await staleIn(cache)).length > 0;
  return { available, bytes: totalSize(files()), installed: available && missing === 0, missing, outdated };
}

/**
 * Downloads and keeps whatever is missing. `onProgress` gets {done, total} in bytes. Rejects with a
 * ModelError, or with the signal's reason; the files that had arrived are kept for the next try.
 *
 * Resolves to {stored}. Where storage is denied that is false and nothing is downloaded yet: the first deep
 * check then downloads the models into memory, with its own progress, and they last until the tab closes.
 */
export async function install({ onProgress = () => {}, signal } = {}) {
  if (files().length === 0) throw new ModelError("absent");
  const cache = await openCache();
  if (!cache) return { stored: false };
  await prune(cache);
  const missing = await missingFrom(cache);
  const total = totalSize(missing);
  let done = 0;
  for (const file of missing) {
    const bytes = await receive(file, (count) => onProgress({ done: done + count, total }), signal);
    await keep(cache, file, bytes);
    done += file.size;
  }
  signal?.throwIfAborted();
  return { stored: true };
}
