/**
 * Chooses round numbers for a chart's axis, from 0 to at least `most`.
 * @param {number} most
 */
export function ticks(most) {
  const rough = (most || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return Array.from({ length: Math.ceil((most || 1) / step) + 1 }, (_, index) => Number((index * step).toPrecision(6)));
}
