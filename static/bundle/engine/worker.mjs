// Starts Python, and hands each call to `undercroft.game.web.Engine`.
import { bytesAt, isNode, nodeModule } from "./host.mjs";

const START = `
import io, sys, zipfile
sys.dont_write_bytecode = True
zipfile.ZipFile("/game.zip").extractall("/game")
sys.path.append("/game/site")
from undercroft.game.web import Engine
Engine("/game/library")
`;

async function start() {
  const folder = new URL(".", import.meta.url);
  const indexURL = isNode ? (await nodeModule("url")).fileURLToPath(folder) : folder.href;
  const { loadPyodide } = await import(new URL("pyodide.mjs", folder).href);
  // What a plug-in prints must not mix with a game's own output.
  const loading = loadPyodide({ indexURL, stdout: console.warn });
  const [python, game] = await Promise.all([loading, bytesAt(new URL("game.zip", folder))]);
  python.FS.writeFile("/game.zip", game, { canOwn: true });
  return python.runPython(START);
}

const port = isNode ? (await nodeModule("worker_threads")).parentPort : globalThis;
const starting = start();

/** @param {MessageEvent<{method: string, text: string}>} event */
port.onmessage = async ({ data: { method, text } }) => {
  try {
    port.postMessage({ text: (await starting)[method](text) });
  } catch (error) {
    port.postMessage({ failure: String(error) });
  }
};
