// Undercroft's levels in a browser or in Node. The types are in undercroft.d.mts.
import { Engine, UndercroftError } from "./engine/client.mjs";

export { UndercroftError };

export async function load() {
  const engine = await Engine.start();
  /** @type {{hash: string, recipes: string[]}} */
  const { hash, recipes } = await engine.call("about");
  return {
    hash,
    recipes,
    /** @type {(recipe: string, request?: object) => Promise<any>} */
    generate: (recipe, request) => engine.call("make", { ...request, recipe }),
    /** @type {(recipe: string, request?: object) => Promise<any>} */
    run: (recipe, request) => engine.call("make", { ...request, recipe, run: true }),
    close: () => engine.close(),
  };
}
