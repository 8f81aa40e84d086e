/** The keys of an address that belong to one level. Laying this over a change takes them out. */
export const OF_THE_LEVEL = { step: null, cell: null, version: null, turn: null, agent: null, orders: null };
