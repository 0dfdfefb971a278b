// A link whose fragment holds a draft and the moves made: JSON, deflated, in base 64 for URLs.

/** @typedef {{draft: import("./drafts.js").Draft, route: number[]}} Shared */

/** The number is the version of the format. */
const PREFIX = "#link.1.";
const MAX_MEGABYTES = 4;
const DAMAGED = "This link is damaged. It may have been cut short on its way.";

/** @param {string} hash */
export function isLink(hash) {
  return /^#link\.\d+\./.test(hash);
}

/** @type {(shared: Shared) => Promise<string>} */
export async function linkTo({ draft, route }) {
  const json = new Blob([JSON.stringify({ ...draft, route })]);
  if (json.size > MAX_MEGABYTES << 20) throw new Error(`This is more than the ${MAX_MEGABYTES} MB that a link holds.`);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return location.href.split("#")[0] + PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** The text that was packed, unless it is too large. It stops at the limit. @param {string} base64 */
async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0, chunk; !(chunk = await reader.read()).done; chunks.push(chunk.value)) {
    if ((size += chunk.value.length) > MAX_MEGABYTES << 20) return reader.cancel();
  }
  return new Blob(chunks).text();
}

/** @type {(hash: string) => Promise<Shared>} */
export async function readLink(hash) {
  if (!hash.startsWith(PREFIX)) throw new Error("This link is from a later version of unmaze.");
  const content = await unpack(hash.slice(PREFIX.length))
    .then((text) => (text === undefined ? "too large" : Object(JSON.parse(text))))
    .catch(() => ({}));
  if (content === "too large") throw new Error(`This link unpacks to more than the limit of ${MAX_MEGABYTES} MB.`);
  const { file, source, params, route } = content;
  const isValue = (/** @type {any} */ value) =>
    typeof value === "string" || [value?.cells, value?.walls].every(Array.isArray);
  const hasTexts = typeof file === "string" && typeof source === "string";
  const hasParams = params?.constructor === Object && Object.values(params).every(isValue);
  if (!hasTexts || !hasParams || !Array.isArray(route) || !route.every(Number.isInteger)) throw new Error(DAMAGED);
  return { draft: { file, source, params, levels: null, level: 1 }, route };
}
