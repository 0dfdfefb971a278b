// The engine of a game whose rules are run anew for each request.

import { positionAt } from "./positions.js";

/**
 * @param {(task: "position" | "solve" | "back" | "walks", options: import("./api.js").TaskOptions) => Promise<any>} run
 * @returns {import("./game.js").Engine}
 */
export function draftEngine(run) {
  return {
    position: async (route) => positionAt(await run("position", { route }), 0),
    solve: (route, options) => run(options.isBack ? "back" : "solve", { route, ...options }),
    async walks(route) {
      const tree = await run("walks", { route });
      return { root: 0, edgesOf: (state) => tree[state] };
    },
    goalDistance: () => undefined,
  };
}
