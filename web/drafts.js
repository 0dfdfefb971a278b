// The user's edits, stored in localStorage so that they survive a reload.

import { hashText, keysAfter, read, write } from "./storage.js";

/**
 * @typedef {object} Draft
 * @property {string} file
 * @property {string} source
 * @property {Record<string, string | import("./painting.js").Painting>} params A key may also be `var name`.
 * @property {{file: string, text: string, isTyped?: boolean} | null} levels
 * @property {number} level From 1.
 *
 * @typedef {{key: string, draft: Draft}} Original A draft before any edit, and the key that edits are stored under.
 * @typedef {{draft: Draft, source: number, settings: number}} Saved With hashes of the original that it came from.
 */

/** The number is the version of the stored format. */
const PREFIX = "unmaze.1.";
const REVERTED_PREFIX = "unmaze.reverted.1.";
const OWN_PREFIX = "unmaze.tab.1.";
/** The prefix of the key of a file that was opened in the page. The server does not have such a file. */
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

/** @param {Draft} draft */
function hashDraft({ source, params, levels, level }) {
  return { source: hashText(source), settings: hashText(JSON.stringify([params, levels, level])) };
}

/**
 * @param {string} key
 * @returns {Saved | undefined}
 */
export function loadSaved(key) {
  const found = read(PREFIX + key);
  return typeof found?.draft?.source === "string" ? found : undefined;
}

/** Whether the model that is stored under a key was changed. @param {string} key */
export function isEdited(key) {
  const stored = loadSaved(key);
  return stored !== undefined && hashText(stored.draft.source) !== stored.source;
}

/** The keys of the files that were opened in the page. */
export function openedKeys() {
  return keysAfter(PREFIX + OPENED).map((file) => OPENED + file);
}

/**
 * The draft to resume. An edit overrides the file, and a new command line overrides the stored params.
 * @param {Original} original
 * @returns {{draft: Draft, hasConflict: boolean}} A conflict means that the file has changed since the edit.
 */
export function restore({ key, draft }) {
  const [stored, current] = [loadSaved(key), hashDraft(draft)];
  if (!stored) return { draft, hasConflict: false };
  const source = isEdited(key) ? stored.draft.source : draft.source;
  const { params, levels, level } = stored.settings === current.settings ? stored.draft : draft;
  return {
    draft: { ...draft, source, params, levels, level },
    hasConflict: source !== draft.source && stored.source !== current.source,
  };
}

/**
 * @param {Original} original
 * @param {Draft} draft
 * @returns {import("./storage.js").Refusal | "levels" | undefined} What went wrong: "levels" if only they did not fit.
 */
export function save(original, draft) {
  const [key, base] = [PREFIX + original.key, hashDraft(original.draft)];
  const refusal = write(key, { ...base, draft });
  if (refusal !== "full" || !draft.levels) return refusal;
  // Levels can be opened again from their file, so they are dropped first.
  return write(key, { ...base, settings: null, draft: { ...draft, levels: null } }) ?? "levels";
}

/** @param {string} key */
export function discard(key) {
  write(PREFIX + key, undefined);
  write(REVERTED_PREFIX + key, undefined);
  saveOwn(key, undefined);
}

/** The draft that this tab last stored. @type {(key: string) => Draft | undefined} */
export function loadOwn(key) {
  return read(OWN_PREFIX + key, "sessionStorage");
}

/** @type {(key: string, draft: Draft | undefined) => void} */
export function saveOwn(key, draft) {
  // An older draft must not stay in place of one that does not fit.
  if (write(OWN_PREFIX + key, draft, "sessionStorage")) write(OWN_PREFIX + key, undefined, "sessionStorage");
}

/** The text that a model had before it was last reverted. @type {(key: string) => string | undefined} */
export function loadReverted(key) {
  return read(REVERTED_PREFIX + key);
}

/** @type {(key: string, source: string | undefined) => import("./storage.js").Refusal | undefined} */
export function saveReverted(key, source) {
  return write(REVERTED_PREFIX + key, source);
}

/** A name like `file` that no stored file has. @param {string} file */
export function freeName(file) {
  for (let number = 2; ; number++) {
    const name = file.replace(/( \(\d+\))?(\.maze)?$/i, ` (${number}).maze`);
    if (!loadSaved(OPENED + name)) return name;
  }
}
