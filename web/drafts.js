// What the user has changed, kept in the browser so that it survives a reload.

/**
 * @typedef {object} Draft
 * @property {string} file
 * @property {string} source
 * @property {Record<string, string>} params
 * @property {{file: string, text: string, isTyped?: boolean} | null} levels
 * @property {number} level From 1.
 *
 * @typedef {{key: string, draft: Draft}} Original A draft as it came, and the name that its changes are kept under.
 * @typedef {{draft: Draft, source: number, settings: number}} Saved With digests of the original that it came from.
 */

const PREFIX = "unmaze.1.";
/** What the key of a file that was opened in the page starts with. Only the browser has such a file. */
export const OPENED = "opened:";

/**
 * @param {string} key
 * @param {string} file
 * @param {string} source
 * @returns {Original}
 */
export function originalOf(key, file, source) {
  return { key, draft: { file, source, params: {}, levels: null, level: 1 } };
}

/** @param {string} text */
function digest(text) {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 1_000_003) + text.charCodeAt(at)) | 0;
  return hash;
}

/** @param {Draft} draft */
function digests({ source, params, levels, level }) {
  return { source: digest(source), settings: digest(JSON.stringify([params, levels, level])) };
}

/**
 * @param {string} key
 * @returns {Saved | undefined}
 */
export function saved(key) {
  try {
    const found = JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
    return typeof found?.draft?.source === "string" ? found : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the model that is kept under a key was changed. @param {string} key */
export function isEdited(key) {
  const kept = saved(key);
  return kept !== undefined && digest(kept.draft.source) !== kept.source;
}

/** The keys of the files that were opened in the page. */
export function openedKeys() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + OPENED));
    return keys.map((key) => key.slice(PREFIX.length)).sort();
  } catch {
    return [];
  }
}

/**
 * The draft to go on with. An edit outranks the file, and a new command line outranks the last choice of params.
 * @param {Original} original
 * @returns {{draft: Draft, isBehind: boolean}} With whether the file has changed under the edit.
 */
export function restore({ key, draft }) {
  const [kept, now] = [saved(key), digests(draft)];
  if (!kept) return { draft, isBehind: false };
  const source = isEdited(key) ? kept.draft.source : draft.source;
  const { params, levels, level } = kept.settings === now.settings ? kept.draft : draft;
  return {
    draft: { ...draft, source, params, levels, level },
    isBehind: source !== draft.source && kept.source !== now.source,
  };
}

/**
 * Says whether the browser had room.
 * @param {Original} original
 * @param {Draft} draft
 */
export function save(original, draft) {
  const base = digests(original.draft);
  // Levels can be had again from their file, so they are the first to go.
  for (const kept of [draft, { ...draft, levels: null }]) {
    try {
      const settings = kept === draft ? base.settings : NaN;
      localStorage.setItem(PREFIX + original.key, JSON.stringify({ ...base, settings, draft: kept }));
      return true;
    } catch {
      continue;
    }
  }
  return false;
}

/** @param {string} key */
export function discard(key) {
  if (saved(key)) localStorage.removeItem(PREFIX + key);
}
