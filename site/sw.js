// The service worker: keeps one whole release for use offline. The build puts RELEASE above this:
// {id, isolate, pages: [path], files: {path: integrity}}.
//
// A page names its files by the hash of their content, so it cannot be given another release's. That lets a
// new release take over at once, while open tabs go on reading from the caches of theirs.

const SCOPE = registration.scope;
// Caches belong to the whole origin, which other sites and the deep engine's models share.
const PREFIX = `hallu-site:${SCOPE} `;
const CACHE = PREFIX + RELEASE.id;
// How long a reload waits for a newer page before it takes the saved one.
const PATIENCE_MS = 2000;

addEventListener("install", (event) => event.waitUntil(save().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("message", (event) => event.waitUntil(event.data.claim ? clients.claim() : confirm(event)));

addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  // The page's policy does not bind a service worker, so it refuses other origins itself.
  if (url.origin !== location.origin) return event.respondWith(Response.error());
  const address = url.origin + url.pathname;
  if (request.method !== "GET" || !address.startsWith(SCOPE)) return;
  const path = address.slice(SCOPE.length) || "index.html";
  if (RELEASE.pages.includes(path)) event.respondWith(isolated(request, page(request, path)));
  else if (path.startsWith("assets/") || Object.hasOwn(RELEASE.files, path)) {
    event.respondWith(isolated(request, file(request, path)));
  }
});

/** Saves whatever is missing of this release. Rejects unless all of it is there and is really this release's. */
async function save() {
  const cache = await caches.open(CACHE);
  const paths = [...Object.keys(RELEASE.files), ...RELEASE.pages];
  await Promise.all(paths.map(async (path) => (await cache.match(path)) ?? cache.put(path, await obtain(path))));
}

async function obtain(path) {
  const integrity = RELEASE.files[path];
  const earlier = integrity && (await saved(path));
  if (earlier) return earlier;
  const fresh = () => fetch(path, { integrity, cache: "reload" });
  const response = await (integrity ? fetch(path, { integrity, cache: "force-cache" }).catch(fresh) : fresh());
  const stale = RELEASE.pages.includes(path) && !(await response.clone().text()).includes(RELEASE.id);
  if (!response.ok || stale) throw new Error(`The site does not have ${path} of release ${RELEASE.id}.`);
  return copy(response);
}

/** Tells a page which release is saved, after replacing anything that the browser has evicted. */
async function confirm({ data, ports, source }) {
  await save();
  ports[0].postMessage(RELEASE.id);
  const tabs = await clients.matchAll();
  const alone = tabs.every(({ id }) => id === source.id);
  if (alone && data.release === RELEASE.id && !registration.installing && !registration.waiting) {
    // Names come in order of creation: a later one may be a newer release that is being saved.
    const names = await ownCaches();
    await Promise.all(names.slice(0, names.indexOf(CACHE)).map((name) => caches.delete(name)));
  }
}

async function page(request, path) {
  const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual" });
  const answered = fresh.catch(() => undefined);
  const kept = await caches.match(path, { cacheName: CACHE });
  if (!kept) return fresh;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([answered, late]);
  // A redirect is the host asking the visitor to sign in, or a move.
  return response?.ok || response?.type === "opaqueredirect" ? response : kept;
}

async function file(request, path) {
  // The page asks with "reload" when a copy turned out to be damaged.
  const kept = request.cache !== "reload" && (await saved(path));
  return kept || fetch(request).catch(async (error) => (await saved(path)) ?? Promise.reject(error));
}

async function saved(path) {
  for (const cacheName of [CACHE, ...(await ownCaches())]) {
    const response = await caches.match(path, { cacheName });
    if (response) return response;
  }
  return undefined;
}

async function ownCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(PREFIX));
}

// These headers give the deep engine threads. A frame cannot have those, and is left as it is.
async function isolated(request, responding) {
  const response = await responding;
  if (!RELEASE.isolate || !response.ok || request.destination === "iframe") return response;
  const isolating = copy(response);
  isolating.headers.set("Cross-Origin-Opener-Policy", "same-origin");
  isolating.headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return isolating;
}

// A copy has headers that can be changed, and forgets any redirect, which a navigation would refuse.
function copy(response) {
  return new Response(response.body, response);
}
