// The models that can be opened: the bundled ones, a new one, the command line's, and files opened in the page.

import { OPENED, discard, freeName, isEdited, openedKeys, originalOf, loadSaved, save } from "./drafts.js";

/**
 * @typedef {import("./drafts.js").Original} Original
 *
 * @typedef {object} Start
 * @property {Original | null} opening The draft from the command line.
 * @property {string | null} trouble The error, if it could not be read.
 * @property {import("./gallery.js").Card[]} gallery
 */

export const NEW_MODEL = originalOf(
  "new:",
  "new.maze",
  `# Walk from S to G. Change anything: the board follows as you type.
puzzle "My maze"

param board = grid """
    S..#...
    .#.#.#.
    .#...#G
"""
type Cell = board.cells(except: "#")

var here: Cell = board.one("S")

move step(d: Dir) "{d.letter}" {
    here = (here + d)?
}

goal here == board.one("G")
`,
);

export class Library {
  #start;
  /** The files that were opened since the page loaded. @type {Map<string, Original>} */
  #opened = new Map();

  /** @param {Start} start The server's reply when the page loaded. */
  constructor(start) {
    this.#start = start;
  }

  /** @param {string} key */
  find(key) {
    const { opening, gallery } = this.#start;
    if (opening && (key === "" || key === opening.key)) return opening;
    if (key === NEW_MODEL.key) return NEW_MODEL;
    const entry = gallery.find(({ entry }) => entry.name === key)?.entry;
    if (entry) return originalOf(key, `${key}.maze`, entry.source);
    const stored = key.startsWith(OPENED) ? loadSaved(key)?.draft : undefined;
    return this.#opened.get(key) ?? (stored && originalOf(key, stored.file, stored.source));
  }

  /** The models that are not bundled. @returns {import("./gallery.js").UserModel[]} */
  userModels() {
    const { opening } = this.#start;
    return [
      { key: NEW_MODEL.key, title: isEdited(NEW_MODEL.key) ? "Your new model" : "Write a new model" },
      ...(opening?.key.startsWith("file:") ? [{ key: opening.key, title: opening.draft.file }] : []),
      ...openedKeys().map((key) => ({ key, title: key.slice(OPENED.length), remove: () => discard(key) })),
    ];
  }

  /** Stores a link's draft beside any others, and returns its key. @param {import("./drafts.js").Draft} draft */
  addCopy(draft) {
    const name = draft.file.replace(/(\.maze)?$/i, " (link).maze");
    // A copy from this link will do, unless it has been changed.
    if (JSON.stringify(loadSaved(OPENED + name)?.draft) === JSON.stringify({ ...draft, file: name }))
      return OPENED + name;
    const file = loadSaved(OPENED + name) ? freeName(name) : name;
    const original = originalOf(OPENED + file, file, draft.source);
    const isStored = save(original, { ...draft, file }) === undefined;
    this.#opened.set(original.key, isStored ? original : { ...original, draft: { ...draft, file } });
    return original.key;
  }

  /**
   * Stores a file and returns its key, unless the user declines to replace another of that name.
   * @param {string} file
   * @param {string} source
   */
  add(file, source) {
    const original = originalOf(OPENED + file, file, source);
    const stored = loadSaved(original.key)?.draft.source;
    // The same file again keeps its position and its values.
    if (stored === source) return original.key;
    if (stored !== undefined && !confirm(`Replace the ${file} that is kept in this browser?`)) return undefined;
    this.#opened.set(original.key, original);
    discard(original.key);
    save(original, original.draft);
    return original.key;
  }
}
