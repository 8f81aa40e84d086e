import { parseJson, writeJson } from "./json.js";

export const TOML = "application/toml";

/** @type {Record<string, string>} Plainer texts for the errors that the server words for programs. */
const PLAINER = { "version-required": "A file of that id is there already, so nothing was changed." };

/** A problem document, or a server that did not answer (status 0). */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {{code: string, detail: string, problems?: Problem[], span?: [number, number]}} problem
   */
  constructor(status, { code, detail, problems = [], span }) {
    super(PLAINER[code] ?? detail);
    this.status = status;
    this.code = code;
    this.problems = problems;
    /** The range of characters at fault, if the error is in a query. */
    this.span = span;
  }
}

/**
 * @param {string} method
 * @param {string} path below /api/v1/
 * @param {{json?: unknown, toml?: string, etag?: string | null, accept?: string, signal?: AbortSignal, onLine?: (line: any) => void}} [options]
 */
export async function request(method, path, { json, toml, etag, accept, signal, onLine } = {}) {
  const headers = new Headers();
  const body = json === undefined ? toml : writeJson(json);
  if (body !== undefined) headers.set("Content-Type", json === undefined ? TOML : "application/json");
  if (etag) headers.set("If-Match", etag);
  if (accept) headers.set("Accept", accept);
  let response;
  let text;
  try {
    // A command with no body, such as a cancel, goes out even as the page closes.
    response = await fetch(`api/v1/${path}`, {
      method,
      headers,
      body,
      signal,
      keepalive: body === undefined && method !== "GET",
    });
    text = onLine && response.ok ? await lastLine(response, onLine) : await response.text();
  } catch {
    if (signal?.aborted) throw new ApiError(0, { code: "cancelled", detail: "It was cancelled." });
    throw new ApiError(0, { code: "offline", detail: "The server does not answer. Is `undercroft serve` running?" });
  }
  if (response.ok) return { text, etag: response.headers.get("ETag") };
  if (response.status === 401) signInAgain();
  const isProblem = response.headers.get("Content-Type")?.includes("problem+json");
  const fallback = { code: "server-error", detail: `The server failed with status ${response.status}.` };
  throw new ApiError(response.status, isProblem ? JSON.parse(text) : fallback);
}

/**
 * Hands over each line of JSON as it comes, and gives the last.
 * @param {Response} response
 * @param {(line: any) => void} onLine
 */
async function lastLine(response, onLine) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let [last, rest] = ["", ""];
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (last of lines) onLine(parseJson(last));
  }
  return last;
}

let leaving = false;

/** Goes to the sign-in page once the session has ended. Drafts survive that in the browser's storage. */
function signInAgain() {
  if (leaving) return;
  leaving = true;
  const here = location.href.slice(document.baseURI.length);
  location.assign(new URL(`sign-in?next=${encodeURIComponent(here)}`, document.baseURI));
}

/** @param {string} path */
export async function get(path) {
  return parseJson((await request("GET", path)).text);
}

/**
 * Gets the first pages of a listing, and says whether there are more.
 * @param {string} path
 * @param {number} count
 * @returns {Promise<{items: any[], hasMore: boolean}>}
 */
export async function getPages(path, count, after = "") {
  const { items, next } = await get(path + (after && `?after=${after}`));
  const later = next && count > 1 ? await getPages(path, count - 1, next) : { items: [], hasMore: Boolean(next) };
  return { ...later, items: [...items, ...later.items] };
}

/**
 * @param {string} path
 * @param {unknown} json
 * @param {string | null} [etag]
 * @param {AbortSignal} [signal]
 */
export async function post(path, json, etag, signal) {
  return parseJson((await request("POST", path, { json, etag, signal })).text);
}

/** @param {string} ref */
export function filePath(ref) {
  return ref === "library" ? ref : `prefabs/${ref.split("/").map(encodeURIComponent).join("/")}`;
}

/**
 * Writes the query of an address. A list repeats its key, and a key that is null or undefined is left out.
 * @param {Record<string, unknown>} values
 */
export function searchOf(values) {
  const pairs = Object.entries(values).flatMap(([key, value]) => [value ?? []].flat().map((each) => [key, `${each}`]));
  return String(new URLSearchParams(pairs));
}

/**
 * @param {string} ref
 * @param {Record<string, string | number>} [query]
 */
export function editorUrl(ref, query = {}) {
  const search = searchOf(query);
  return `edit/${ref.split("/").map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
