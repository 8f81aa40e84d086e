// Prints the mean milliseconds that rot.js's Digger takes for each batch asked for on stdin.
import { createInterface } from "node:readline";
import rot from "rot-js";

const SIDE = 100;
let seed = 1;

/** @param {number} count */
function timeMaps(count) {
  const cells = new Uint8Array(SIDE * SIDE);
  const started = performance.now();
  for (let made = 0; made < count; made++) {
    rot.RNG.setSeed(seed++);
    new rot.Map.Digger(SIDE, SIDE).create((x, y, value) => {
      cells[y * SIDE + x] = value;
    });
  }
  return (performance.now() - started) / count;
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(timeMaps(Number(line)));
}
