// The page that `unmaze draw -o puzzle.html` writes. Its engine is a table of every state.

import { positionIn } from "./deck.js";
import { html, paragraphs } from "./dom.js";
import { KEYS, Player } from "./player.js";

/**
 * @typedef {object} Table
 * @property {import("./player.js").Caption} caption
 * @property {import("./deck.js").Deck} deck
 * @property {[number | null, number | null, number[]][]} links For each state: the length left, which of its moves
 *   is the hint, and where each move leads.
 */

/**
 * @param {Table} table
 * @returns {import("./game.js").Engine}
 */
function tableEngine({ caption, deck, links }) {
  const movesOf = (/** @type {number} */ state) => deck.positions[state][2].map((move) => deck.moves[move]);
  const stateAfter = (/** @type {number[]} */ route) =>
    route.reduce((state, id) => links[state][2][movesOf(state).findIndex((move) => move.id === id)], 0);
  return {
    position: async (route) => positionIn(deck, stateAfter(route)),
    left: (route) => (caption.hasGoal ? (links[stateAfter(route)][0] ?? Infinity) : undefined),
    async solve(route) {
      const steps = [];
      let state = stateAfter(route);
      for (let hint; (hint = links[state][1]) !== null; state = links[state][2][hint]) steps.push(movesOf(state)[hint]);
      return links[state][0] === null ? { status: "lost", reason: null } : { status: "found", steps };
    },
  };
}

/** @type {Table} */
const embedded = JSON.parse(document.getElementById("puzzle")?.textContent ?? "");
const pagePlayer = new Player();
document.body.append(
  html(
    "main",
    {},
    html("h1", {}, embedded.caption.title),
    pagePlayer.element,
    html("div", { class: "about" }, ...paragraphs(embedded.caption.about)),
    html("footer", {}, `${KEYS} Made with unmaze.`),
  ),
);
pagePlayer.load(embedded.caption, tableEngine(embedded), positionIn(embedded.deck, 0));
