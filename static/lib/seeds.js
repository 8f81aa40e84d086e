export function randomSeed() {
  return String(crypto.getRandomValues(new Uint32Array(1))[0] % 1_000_000);
}

/**
 * Steps a seed: "7" plus 2 is "9", and "elf" plus 2 is "elf-2". It uses BigInt, so long seeds keep their digits.
 * @param {string} seed
 * @param {number} places
 */
export function seedAfter(seed, places) {
  if (places === 0) return seed;
  if (/^-?\d+$/.test(seed)) return String(BigInt(seed) + BigInt(places));
  const [, stem, number = "0"] = /^(.*?)(?:-(\d+))?$/s.exec(seed) ?? [];
  const next = BigInt(number) + BigInt(places);
  return next > 0n ? `${stem}-${next}` : stem;
}
