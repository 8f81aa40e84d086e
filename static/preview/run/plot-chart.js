// Draws a plot's network over the depths of a run, with a row for each agent and each scheme, and a column for each depth.
import { checkbox, fill, h } from "../../lib/ui/dom.js";
import { chartFrame, pressable, svg } from "../../lib/ui/icons.js";

/** @import { Plot, PlotAgent as Agent } from "../../lib/types.js" */
/**
 * @typedef {object} PlotActions
 * @property {(depth: number, uid: string) => void} open
 * @property {(agent: string, isDefeated: boolean) => void} [defeat]
 */
/** @typedef {{agent?: Agent, scheme?: Plot["schemes"][0], tier: number}} Row The first row, for rumours, has no agent and no scheme. */

const [ROW, WIDEST_COLUMN, NARROWEST_COLUMN, MARGIN] = [22, 46, 12, 10];

/**
 * Lists the rows under a boss: each agent, followed by its schemes and its own subordinates.
 * @param {Plot} plot
 * @param {string | null} boss
 * @returns {Row[]}
 */
function rowsUnder(plot, boss, tier = 0) {
  const serving = plot.agents.filter((agent) => agent.boss === boss).toSorted((a, b) => b.depth - a.depth);
  return serving.flatMap((agent) => [
    { agent, tier },
    ...plot.schemes.filter((scheme) => scheme.agent === agent.id).map((scheme) => ({ scheme, tier: tier + 1 })),
    ...rowsUnder(plot, agent.id, tier + 1),
  ]);
}

/**
 * @param {Plot} plot
 * @param {Row} row
 * @param {PlotActions} actions
 */
function labelOf({ goals, defeated }, { agent, scheme, tier }, { defeat }) {
  const style = { paddingLeft: `${10 * tier}px` };
  if (scheme) {
    const aims = goals.filter(({ id }) => scheme.goals.includes(id)).map(({ text }) => text);
    return h("div", { class: "scheme", style, title: `${scheme.text}, ${aims.join(" and ")}` }, scheme.text);
  }
  if (!agent) return h("div", { class: "scheme" }, "Rumours and the informant");
  const text = `${agent.name}, ${agent.title}${agent.kind === "agent" ? "" : ` (${agent.kind})`}`;
  const tick = defeat && checkbox(text, defeated.includes(agent.id), (isOn) => defeat(agent.id, isOn));
  return h("div", { style, title: `${text}. ${defeat ? "Tick to defeat." : ""}` }, tick ?? text);
}

/**
 * @param {Plot} plot
 * @param {Row[]} rows
 * @param {number} depths
 * @param {PlotActions} actions
 * @param {number} column the width of one depth
 */
function picture(plot, rows, depths, { open }, column) {
  const x = (/** @type {number} */ depth) => (depth - 1) * column + MARGIN;
  const y = (/** @type {(row: Row) => boolean} */ test) => (rows.findIndex(test) + 1.5) * ROW;
  const agentY = (/** @type {string | null} */ id) => y(({ agent }) => agent?.id === id);
  const [width, height] = [depths * column + MARGIN, (rows.length + 1) * ROW];
  const columns = Array.from({ length: depths }, (_, above) => [
    svg("path", { class: "rule", d: `M${x(above + 1)} ${ROW}V${height}` }),
    svg("text", { x: x(above + 1), y: ROW - 7 }, String(above + 1)),
  ]);
  const bonds = plot.agents.flatMap((agent) => {
    const boss = plot.agents.find(({ id }) => id === agent.boss);
    const d = boss && `M${x(agent.depth)} ${agentY(agent.id)}H${x(boss.depth)}V${agentY(boss.id)}`;
    return d ? [svg("path", { class: "bond", d })] : [];
  });
  const spans = plot.schemes.map(({ id, depths: own }) => {
    const d = `M${x(own[0])} ${y(({ scheme }) => scheme?.id === id)}H${x(own[own.length - 1])}`;
    return svg("path", { class: "span", d });
  });
  /** @type {Map<string, number>} */
  const stacked = new Map();
  const clues = plot.clues.map(({ from, scheme, depth, uid, text, truthful, reveals, lead }) => {
    const row = scheme ? y((each) => each.scheme?.id === scheme) : from ? agentY(from) : 1.5 * ROW;
    const earlier = stacked.get(`${depth},${row}`) ?? Number(Boolean(from && !scheme)) * 1.4;
    stacked.set(`${depth},${row}`, earlier + 1);
    const left = x(depth) + (earlier * column) / 6;
    const lineTo = svg("path", { class: "lead", d: `M${left} ${row}L${x(lead.depth)} ${agentY(reveals)}` });
    const diamond = svg("path", { d: `M${left - 4} ${row}l4 -5l4 5l-4 5z` });
    const mark = svg("g", { class: truthful ? "clue" : "clue false" }, lineTo, diamond);
    return pressable(mark, `Depth ${depth}${truthful ? "" : ", false"}: ${text}`, () => open(depth, uid));
  });
  const agents = plot.agents.map(({ id, name, depth, uid, boss, kind, motive }) => {
    const look = `agent ${boss ? kind : "villain"}${plot.defeated.includes(id) ? " defeated" : ""}`;
    const dot = svg("circle", { class: look, cx: x(depth), cy: agentY(id), r: boss ? 6 : 8 });
    return pressable(dot, `${name}, on depth ${depth}${motive ? `, won by ${motive}` : ""}`, () => open(depth, uid));
  });
  const frame = chartFrame("The network by depth", width, height);
  const drawing = svg("svg", frame, ...columns.flat(), ...bonds, ...spans, ...clues, ...agents);
  Object.assign(drawing.style, { width: `${width}px`, height: `${height}px` });
  return drawing;
}

/**
 * @param {Plot} plot
 * @param {number} depths
 * @param {PlotActions} actions
 */
export function plotChart(plot, depths, actions) {
  const rows = [{ tier: 0 }, ...rowsUnder(plot, null)];
  const labels = rows.map((row) => labelOf(plot, row, actions));
  const scroller = h("div", { class: "scroller" }, picture(plot, rows, depths, actions, WIDEST_COLUMN));
  let drawnColumn = WIDEST_COLUMN;
  new ResizeObserver(() => {
    const fitting = Math.floor((scroller.clientWidth - MARGIN) / depths);
    const column = Math.max(NARROWEST_COLUMN, Math.min(WIDEST_COLUMN, fitting));
    if (!scroller.clientWidth || column === drawnColumn) return;
    drawnColumn = column;
    fill(scroller, picture(plot, rows, depths, actions, column));
  }).observe(scroller);
  const aims = plot.goals.map(({ text }) => text).join(", and ");
  return h(
    "figure",
    { class: "plot" },
    h("figcaption", {}, h("b", {}, plot.name), `: ${plot.agents[0].name} wants ${aims}.`),
    h(
      "div",
      { class: "chart" },
      h("div", { class: "names" }, h("div", { class: "scheme" }, "Depth"), labels),
      scroller,
    ),
    h(
      "small",
      {},
      "A circle is an agent, joined to its boss. A diamond is a clue, red if false; point at it to read it.",
    ),
  );
}

/** @type {(levels: Level[], depth: number, uid: string) => Point | undefined} */
export const cellOf = (levels, depth, uid) =>
  levels.find((level) => level.depth === depth)?.things.find((thing) => thing.uid === uid)?.at;
