// Fetches the published world that lies beside the viewer. A request that fails is made again.

const WORLD = new URL("../world/", import.meta.url);
/** In milliseconds. The pause after a failure doubles from the first to the second. */
const PAUSES = [250, 8000];
/** In milliseconds. A file that nobody has asked for in this time is dropped, or given up. */
const PATIENCE = 10_000;
/** In milliseconds: when a request for one of the world's files counts as failed. */
const TIMEOUT = 60_000;

/** @type {Uint8Array | undefined} */
let index;
/** @type {Map<string, {askedAt: number, bytes?: Uint8Array}>} */
const requests = new Map();
/** @type {(trouble: string) => void} */
let onTrouble;

/** @param {(trouble: string) => void} listener Hears of each failure, as a sentence for the user. */
export function watchNetwork(listener) {
  onTrouble = listener;
}

/**
 * Tries until it succeeds or is not wanted any more.
 * @template T
 * @param {() => Promise<T>} attempt
 * @param {() => boolean} isWanted
 * @returns {Promise<T | undefined>}
 */
export async function persist(attempt, isWanted = () => true) {
  for (let pause = PAUSES[0]; isWanted(); pause = Math.min(2 * pause, PAUSES[1])) {
    try {
      return await attempt();
    } catch (error) {
      onTrouble(`A request failed: ${error.message}. Trying again.`);
      await new Promise((resume) => setTimeout(resume, pause));
    }
  }
}

/**
 * @param {string} name
 * @param {RequestCache} cache
 * @returns {Promise<Uint8Array>}
 */
async function fetchFile(name, cache) {
  const response = await fetch(new URL(name, WORLD), { cache, signal: AbortSignal.timeout(TIMEOUT) });
  if (response.status === 404) throw new Error("a file is gone, so reload in case the world was published again");
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Without a world, the index is an empty object. */
export async function fetchIndex() {
  const bytes = await persist(() => fetchFile("index.json", "no-cache"));
  setIndex(new TextDecoder().decode(bytes).trim() === "{}" ? undefined : bytes);
}

/** @param {Uint8Array | undefined} bytes */
export function setIndex(bytes) {
  index = bytes;
}

/** @returns {Uint8Array | undefined} */
export function siteIndex() {
  return index;
}

/**
 * Gives a file once, when it has come. Until then it has to be asked again.
 * @param {string} name
 * @returns {Uint8Array | undefined}
 */
export function siteFile(name) {
  if (!requests.has(name)) request(name);
  const known = requests.get(name);
  known.askedAt = performance.now();
  if (known.bytes) requests.delete(name);
  return known.bytes;
}

/** @param {string} name */
async function request(name) {
  const own = { askedAt: performance.now() };
  requests.set(name, own);
  // A file's name is the hash of what it holds, so any copy will do. A failure's must not be kept.
  const caches = ["force-cache"];
  const isWanted = () => performance.now() - own.askedAt < PATIENCE;
  own.bytes = await persist(async () => {
    const bytes = await fetchFile(name, caches.pop() ?? "reload");
    if (new TextDecoder().decode(bytes.subarray(0, 4)) !== "vxlp") throw new Error("the server gave another file");
    return bytes;
  }, isWanted);
  setTimeout(() => requests.get(name) === own && requests.delete(name), own.bytes ? PATIENCE : 0);
}
