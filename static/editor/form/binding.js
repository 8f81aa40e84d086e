import { isTable } from "../../lib/json.js";

/**
 * @typedef {object} Binding It reads and writes one value. Its path is a function, since a key can be retyped.
 * @property {() => KeyPath} path
 * @property {() => any} get
 * @property {(value: any, group?: unknown) => void} set undefined removes it; without a `group` the form is rebuilt
 */

/**
 * @param {Binding} parent
 * @param {() => string | number} key
 * @param {boolean} [keepsEmpty] whether the parent stays when its last key goes
 * @returns {Binding}
 */
export function child(parent, key, keepsEmpty = true) {
  return {
    path: () => [...parent.path(), key()],
    get: () => {
      const whole = parent.get();
      return typeof whole === "object" && whole && Object.hasOwn(whole, key()) ? whole[key()] : undefined;
    },
    set(value, group) {
      const whole = parent.get();
      const name = key();
      if (typeof name === "number") {
        const items = value === undefined ? whole.toSpliced(name, 1) : whole.toSpliced(name, 1, value);
        return parent.set(items.length || keepsEmpty ? items : undefined, group);
      }
      const table = { ...(isTable(whole) ? whole : {}), [name]: value };
      if (value === undefined) delete table[name];
      parent.set(Object.keys(table).length || keepsEmpty ? table : undefined, group);
    },
  };
}

/**
 * Gives a table's binding for one of its keys. While that key is filled, it takes out the keys that it excludes.
 * @param {Binding} table
 * @param {string} key
 * @param {string[]} rivals
 * @param {(rival: string) => void} cleared
 * @returns {Binding}
 */
export function clearing(table, key, rivals, cleared) {
  return {
    ...table,
    set(value, group) {
      const ousted = value?.[key] === undefined ? [] : rivals.filter((rival) => rival in value);
      if (!ousted.length) return table.set(value, group);
      table.set(Object.fromEntries(Object.entries(value).filter(([each]) => !ousted.includes(each))), group);
      for (const rival of ousted) cleared(rival);
    },
  };
}

/**
 * @param {Binding} root
 * @param {KeyPath} path
 */
export function at(root, path) {
  return path.reduce((binding, key) => child(binding, () => key), root);
}
