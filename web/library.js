// The models that can be opened: the bundled ones, a new one, the command line's, and files opened in the page.

import { OPENED, discard, isEdited, openedKeys, originalOf, save, saved } from "./drafts.js";

/**
 * @typedef {import("./drafts.js").Original} Original
 * @typedef {{opening: Original | null, trouble: string | null, gallery: import("./gallery.js").Card[]}} Start
 */

export const STARTER = originalOf(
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

  /** @param {Start} start What the server began with. */
  constructor(start) {
    this.#start = start;
  }

  /** @param {string} key */
  find(key) {
    const { opening, gallery } = this.#start;
    if (opening && (key === "" || key === opening.key)) return opening;
    if (key === STARTER.key) return STARTER;
    const entry = gallery.find(({ entry }) => entry.name === key)?.entry;
    if (entry) return originalOf(key, `${key}.maze`, entry.source);
    const kept = key.startsWith(OPENED) ? saved(key)?.draft : undefined;
    return this.#opened.get(key) ?? (kept && originalOf(key, kept.file, kept.source));
  }

  /** The models that are not bundled. @returns {import("./gallery.js").Own[]} */
  own() {
    const { opening } = this.#start;
    return [
      { key: STARTER.key, title: isEdited(STARTER.key) ? "Your new model" : "Write a new model" },
      ...(opening?.key.startsWith("file:") ? [{ key: opening.key, title: opening.draft.file }] : []),
      ...openedKeys().map((key) => ({ key, title: key.slice(OPENED.length), remove: () => discard(key) })),
    ];
  }

  /**
   * Keeps a file and gives its key, unless the user would rather keep another of that name.
   * @param {string} file
   * @param {string} source
   */
  add(file, source) {
    const fresh = originalOf(OPENED + file, file, source);
    const kept = saved(fresh.key)?.draft.source ?? source;
    if (kept !== source && !confirm(`Replace the ${file} that is kept in this browser?`)) return undefined;
    this.#opened.set(fresh.key, fresh);
    discard(fresh.key);
    save(fresh, fresh.draft);
    return fresh.key;
  }
}
