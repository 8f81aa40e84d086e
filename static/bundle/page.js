// The page of a web bundle: any seed of its library, made in the browser. What it shows follows from its address.
import { pinArt } from "../canvas/art.js";
import { Address } from "../lib/address.js";
import { messageOf } from "../lib/api.js";
import { lane } from "../lib/lane.js";
import { randomSeed } from "../lib/seeds.js";
import { byId, emptyState, fill, h, prose, select } from "../lib/ui/dom.js";
import { iconButton } from "../lib/ui/icons.js";
import { OF_THE_LEVEL } from "../preview/level-keys.js";
import { Viewer } from "../preview/viewer.js";

/** @typedef {import("../lib/types.js").Level} Level */

/** @type {Promise<import("./engine/client.mjs").Engine>} */
const engine = import(new URL("engine/client.mjs", document.baseURI).href).then(({ Engine }) => Engine.start());
/** @type {{recipes: {id: string, name: string, depths: number}[], first: string, art: any}} */
const { recipes, first, art } = await (await fetch("page/library.json")).json();

const app = byId("app");
const address = new Address(render);
const notice = emptyState("Starting the generator…");
/** @type {{request: string, level: Level | null}} */
let made = { request: "", level: null };

/** @param {Record<string, string | null>} changes */
const go = (changes) => address.set({ ...changes, ...OF_THE_LEVEL });
const recipeBox = select(
  recipes.map(({ id, name }) => [id, name]),
  first,
  (recipe) => go({ recipe, depth: null }),
  { "aria-label": "Recipe" },
);
const seedBox = h("input", {
  "aria-label": "Seed",
  placeholder: "Seed",
  spellcheck: "false",
  autocomplete: "off",
  onchange: () => {
    go({ seed: seedBox.value || randomSeed() });
    seedBox.blur();
  },
});
const depthBox = select([], "", (depth) => go({ depth }), { "aria-label": "Depth" });
const depths = () => recipes.find(({ id }) => id === asked().recipe)?.depths ?? 0;
const viewer = new Viewer(address, {
  measure: async (level) => (await engine).call("routes", level),
  depths,
  usualStep: () => null,
  carry: (defeats) => ({ flags: [...new Set([...(asked().options.flags ?? []), ...defeats])].join(",") || null }),
});

function asked() {
  const { query } = address;
  const [depth, flags] = [query.get("depth") || "1", query.get("flags")];
  return {
    recipe: query.get("recipe") || first,
    seed: query.get("seed"),
    depth: /^\d{1,9}$/.test(depth) ? Number(depth) : depth,
    options: flags ? { flags: flags.split(",") } : {},
    trace: true,
  };
}

const make = lane(
  async () => {
    const request = asked();
    const outcome = await engine
      .then((started) => started.call("make", request))
      .then(
        (level) => ({ level, why: "" }),
        (error) => ({ level: null, why: messageOf(error) }),
      );
    return { request: JSON.stringify(request), ...outcome };
  },
  ({ request, level, why }) => {
    made = { request, level };
    fill(notice, h("h2", {}, "No level"), h("p", { role: "alert" }, prose(why)));
    if (app.contains(notice) === Boolean(level)) fill(app, level ? [...viewer.views.elements, viewer.side] : notice);
    if (level && request === JSON.stringify(asked())) viewer.show(level);
  },
  reportError,
  app,
);

function render() {
  if (!address.query.get("seed")) return address.set({ recipe: asked().recipe, seed: randomSeed() }, "replace");
  const request = asked();
  const { recipe, seed, depth } = request;
  if (depthBox.length !== depths())
    fill(
      depthBox,
      Array.from({ length: depths() }, (_, above) => h("option", { value: above + 1 }, `Depth ${above + 1}`)),
    );
  [recipeBox.value, depthBox.value] = [recipe, String(depth)];
  if (document.activeElement !== seedBox) seedBox.value = seed ?? "";
  document.title = `${recipe}, seed ${seed}, depth ${depth} · Undercroft`;
  if (made.request !== JSON.stringify(request)) make();
  else if (made.level) viewer.show(made.level);
}

fill(
  byId("request"),
  recipeBox,
  seedBox,
  iconButton("dice", "Random seed", () => go({ seed: randomSeed() })),
  depthBox,
);
fill(byId("page-bar"), viewer.views.bar);
fill(app, notice);
await pinArt(art);
render();
