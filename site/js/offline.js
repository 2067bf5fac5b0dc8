// Registers the service worker, and says when this release is saved and when a newer one is.

const root = document.documentElement;
const release = document.querySelector('meta[name="hallu-release"]')?.content;

/**
 * Saves the site for use without a network, and then sets <html data-offline="ready">. `onUpdate` is called
 * when a newer release is saved; this tab keeps working on its own release until it is reloaded.
 * Where the browser allows no service worker, as in the one-file app or a sandbox, the page works without.
 */
export async function goOffline(onUpdate) {
  if (location.protocol === "file:") return mark("ready");
  try {
    if (release) await register(navigator.serviceWorker, onUpdate);
    else mark("unavailable");
  } catch {
    if (!root.dataset.offline) mark("unavailable");
  }
}

async function register(container, onUpdate) {
  const script = new URL("sw.js", document.baseURI).href;
  // A site higher up on the same origin may control the page until ours is installed.
  const ours = () => container.controller?.scriptURL === script;
  async function compare(onOther) {
    if (!ours()) return;
    if ((await savedRelease(container.controller)) === release) mark("ready");
    else onOther?.();
  }
  container.addEventListener("controllerchange", () => compare(onUpdate));
  compare();
  const registration = await container.register(script, { updateViaCache: "none" });
  // After a hard reload the worker is there, but the page has not been given to it.
  if (!ours()) registration.active?.postMessage({ claim: true });
  const update = () => document.hidden || registration.update().catch(() => {}); // fails when offline
  document.addEventListener("visibilitychange", update);
  addEventListener("online", update);
  if (registration.active) update();
}

function savedRelease(worker) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ release }, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

function mark(state) {
  root.dataset.offline = state;
}
