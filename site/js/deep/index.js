// Tokenises and runs tensors for Python, in its worker. What to ask and what the outputs mean is decided in
// hallu_core; hosts/browser/inference.py is the caller.

import { Tokenizer } from "@huggingface/tokenizers";
import { InferenceSession, Tensor, env } from "onnxruntime-web/wasm";

import { RUNTIME, files, keep, openCache, read, receive, totalSize } from "./store.js";

const MOST_THREADS = 4;
const models = new Map();
// The time spent inside onnxruntime-web, which bench/deep_browser.py sets against the whole.
globalThis.halluModelMs = 0;

/**
 * Starts loading both models. The caller polls the returned state, so that it can show progress and cancel:
 * {done, total, finished, failure, cancel()}. `finished` is a promise that never rejects.
 */
export function load() {
  const abort = new AbortController();
  const state = { done: 0, total: totalSize(files()), failure: "", cancel: () => abort.abort() };
  state.finished = loadModels(state, abort.signal).catch((error) => {
    state.failure =
      error.name === "ModelError"
        ? error.message
        : `The models could not be started (${error.message ?? error}). Close other tabs and reload the page.`;
  });
  return state;
}

/** Resolves to JSON: the count of tokens and the model's values, of which there are none over `limit`. */
export async function infer(model, text, pair, limit) {
  const { tokenizer, session } = models.get(model);
  const { ids } = tokenizer.encode(text, { text_pair: pair ?? null });
  if (ids.length > limit) return JSON.stringify([ids.length, []]);
  const input = new Tensor("int64", BigInt64Array.from(ids, BigInt), [1, ids.length]);
  const start = performance.now();
  const { values } = await session.run({ input_ids: input });
  globalThis.halluModelMs += performance.now() - start;
  return JSON.stringify([ids.length, Array.from(values.data)]);
}

async function loadModels(state, signal) {
  const cache = await openCache();

  async function bytesOf(name) {
    signal.throwIfAborted();
    const file = files().find((candidate) => candidate.name === name);
    const before = state.done;
    let bytes = cache && (await read(cache, file));
    if (!bytes) {
      bytes = await receive(file, (count) => (state.done = before + count), signal);
      // The check can go on from memory if the copy cannot be kept.
      if (cache) await keep(cache, file, bytes).catch(() => {});
    }
    state.done = before + file.size;
    return bytes;
  }

  env.wasm.wasmBinary = await bytesOf(RUNTIME);
  env.wasm.numThreads = self.crossOriginIsolated ? Math.min(MOST_THREADS, navigator.hardwareConcurrency) : 1;
  for (const model of ["nli", "embedding"]) {
    if (models.has(model)) continue;
    const definition = new TextDecoder().decode(await bytesOf(`${model}.tokenizer.json`));
    const tokenizer = new Tokenizer(JSON.parse(definition), {});
    models.set(model, { tokenizer, session: await InferenceSession.create(await bytesOf(`${model}.onnx`)) });
  }
}
