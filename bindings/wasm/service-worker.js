// Keeps the static site for offline use. build-site.js puts `VERSION` and `FILES` before this.
//
// A version is stored whole, and takes over once every tab of the last is closed, so that no page mixes two.

/** @type {any} */
const scope = self;
/** Several copies of the site may share one host. */
const PREFIX = `unmaze ${scope.registration.scope} `;

scope.addEventListener("install", (/** @type {any} */ event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(PREFIX + VERSION).then((cache) => cache.addAll(requests)));
});

async function takeOver() {
  const stale = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + VERSION);
  await Promise.all([...stale.map((name) => caches.delete(name)), scope.clients.claim()]);
}

scope.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(takeOver()));

scope.addEventListener("fetch", (/** @type {any} */ event) => {
  const url = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  event.respondWith(caches.match(url, { cacheName: PREFIX + VERSION }).then((kept) => kept ?? fetch(event.request)));
});
