// Prints a new web bundle's answers to the requests that lie beside it, one a line. It is not shipped.
const { bytesAt } = await import(new URL("built/engine/host.mjs", import.meta.url).href);
const { Engine } = await import(new URL("built/engine/client.mjs", import.meta.url).href);
const requests = new TextDecoder().decode(await bytesAt(new URL("requests", import.meta.url)));
const engine = await Engine.start();
for (const request of requests.trim().split("\n")) {
  const refusal = (/** @type {Error & {code: string}} */ { code, message }) => ({ code, error: message });
  console.log(JSON.stringify(await engine.call("make", JSON.parse(request)).catch(refusal)));
}
