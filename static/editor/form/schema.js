/** @typedef {Record<string, any>} Schema */

/**
 * Gives a schema without its `$ref`, and without the `null` that only means "may be left out".
 * @param {Schema} schema
 * @param {Schema} root
 * @returns {Schema}
 */
export function resolve(schema, root) {
  const { $ref, anyOf, ...rest } = schema;
  if ($ref) return resolve({ ...root.$defs[$ref.split("/").at(-1)], ...rest }, root);
  const choices = anyOf?.filter((/** @type {Schema} */ choice) => choice.type !== "null");
  return choices?.length === 1 ? resolve({ ...choices[0], ...rest }, root) : schema;
}

/**
 * Gives the place in the manual that explains one of a file's keys. That of the whole file stands in if it has none.
 * @param {Schema} root
 * @param {string} key
 * @returns {Topic}
 */
export function helpOf(root, key) {
  return root.properties[key]?.["x-help"] ?? root["x-help"];
}

/**
 * Lists the keys that an object cannot have together with this one.
 * @param {Schema} schema
 * @param {string} key
 */
export function rivalsOf(schema, key) {
  /** @type {string[][]} */
  const sets = schema["x-exclusive"] ?? [];
  return sets.flatMap((keys) => (keys.includes(key) ? keys.filter((each) => each !== key) : []));
}

/**
 * Gives the names that a value can be, if its schema says of what sort they are.
 * @param {Schema} schema
 * @param {Vocabulary} vocabulary
 * @returns {string[] | undefined}
 */
export function namesOf(schema, { tiles, things, heroes, files }) {
  const sort = schema["x-names"];
  if (sort === "heroes") return heroes;
  return sort === "tiles" || sort === "things" ? Object.keys(sort === "tiles" ? tiles : things) : files[sort];
}

/**
 * Gives the names worth offering for the value at a path, or for a new key of it.
 * @param {KeyPath} path
 * @param {Vocabulary} vocabulary
 * @param {boolean} forKey
 * @returns {string[]}
 */
export function suggestions(path, vocabulary, forKey) {
  const { files, tags, flags, categories } = vocabulary;
  const [tiles, things] = [Object.keys(vocabulary.tiles), Object.keys(vocabulary.things)];
  const sorts = [...new Set(Object.values(vocabulary.things).map(({ kind }) => kind)), ...things];
  /** @type {Record<string, string[]>} */
  const names = forKey
    ? {
        entrance: tiles.filter((tile) => vocabulary.tiles[tile].passable),
        mix: categories,
        roles: vocabulary.roles,
        settings: vocabulary.steps,
        props: [
          "threat",
          "reward",
          "radius",
          "reveals",
          "alert",
          "facing",
          "leads",
          "signal",
          "dissolves",
          "route",
          "stop",
          ..."health damage armor heals money price goal armed persona dormant".split(" "),
        ],
      }
    : {
        tile: tiles,
        ground: tiles,
        tiles,
        on: tiles,
        into: tiles,
        which: sorts,
        near: sorts,
        thing: things,
        table: files.tables,
        piece: [...(files.pieces ?? []), ...tags],
        joins: tiles,
        encounter: files.encounters,
        recipe: files.recipes,
        steps: vocabulary.steps,
        first_recipe: files.recipes,
        locked_by: things,
        after: [...files.encounters, ...files.machines, ...files.rooms, ...tags],
        prop: ["threat", "reward"],
        category: categories,
        set: vocabulary.sets,
        group: vocabulary.groups,
        tag: tags,
        tags,
        holders: tags,
        seats: tags,
        branch: [...new Set(["main", ...Object.values(vocabulary.branches).flat()])],
        when: flags,
        unless: flags,
      };
  const key = String(path.at(-1));
  return path[0] === "roles" && path.length === 2 && !forKey ? tiles : Object.hasOwn(names, key) ? names[key] : [];
}
