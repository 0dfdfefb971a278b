// The gallery: the user's own models, and the bundled ones by family.

import { Board } from "./board.js";
import { positionIn } from "./deck.js";
import { html, iconButton } from "./dom.js";
import { isEdited } from "./drafts.js";

/**
 * @typedef {{name: string, title: string, family: string | null, source: string}} Entry
 * @typedef {{entry: Entry, deck: import("./deck.js").Deck}} Card
 * @typedef {{key: string, title: string, remove?: () => void}} Own
 */

export class Gallery {
  #body = html("div", { class: "shelves" });
  /** @type {HTMLDialogElement} */
  element = html(
    "dialog",
    { class: "gallery", "aria-label": "Puzzles" },
    html(
      "div",
      { class: "bar" },
      html("h2", {}, "Choose a puzzle"),
      iconButton("cross", "Close", () => this.element.close()),
    ),
    this.#body,
  );
  #cards;

  /** @param {Card[]} cards */
  constructor(cards) {
    this.#cards = cards;
    this.element.addEventListener("click", ({ target }) => {
      if (target === this.element || /** @type {Element} */ (target).closest("a")) this.element.close();
    });
  }

  /** @param {Own[]} own */
  open(own) {
    const families = Map.groupBy(this.#cards, ({ entry }) => entry.family ?? "Other puzzles");
    const shelves = [...families].sort(([a, first], [b, second]) => second.length - first.length || a.localeCompare(b));
    this.#body.replaceChildren(
      html("div", { class: "own" }, ...own.map(ownLink)),
      ...shelves.map(([family, cards]) =>
        html("section", {}, html("h3", {}, family), html("div", { class: "cards" }, ...cards.map(card))),
      ),
    );
    this.element.showModal();
  }
}

/** @param {string} key */
export function addressOf(key) {
  return `#${encodeURIComponent(key)}`;
}

/** @param {Own} own */
function ownLink({ key, title, remove }) {
  const item = html("span", { class: "joined" }, html("a", { href: addressOf(key) }, title));
  const forget = () => {
    if (!confirm(`Forget ${title} and your edits to it?`)) return;
    remove?.();
    item.remove();
  };
  if (remove) item.append(iconButton("cross", `Forget ${title}`, forget));
  return item;
}

/** @param {Card} card */
function card({ entry, deck }) {
  const board = new Board();
  board.show(positionIn(deck, 0));
  const badge = html("span", { class: "badge" }, isEdited(entry.name) ? "edited" : "");
  return html("a", { class: "card", href: addressOf(entry.name) }, board.element, html("span", {}, entry.title), badge);
}
