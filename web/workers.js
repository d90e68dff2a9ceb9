// The page's side of starting a worker.

import { droppedFiles } from "./files.js";
import { showNetworkTrouble } from "./page.js";
import { siteIndex } from "./site.js";

/**
 * @typedef {object} Setup
 * @property {WebAssembly.Module} program
 * @property {string} replica Which world to open.
 * @property {import("./files.js").Dropped[]} files
 * @property {Uint8Array | undefined} index
 */

/** Each holds its own copy of the terrain that it works on. */
const MOST_WORKERS = 4;

/** @type {WebAssembly.Module} */
let program;

/** @param {WebAssembly.Module} compiled What workers will run. */
export function shareProgram(compiled) {
  program = compiled;
}

/** @returns {number} So many that the page keeps a core. */
export function usualWorkers() {
  return Math.min(Math.max(navigator.hardwareConcurrency - 1, 1), MOST_WORKERS);
}

/**
 * @param {string} replica
 * @returns {Worker}
 */
export function startWorker(replica) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.addEventListener("message", ({ data }) => "trouble" in data && showNetworkTrouble(data.trouble));
  worker.postMessage({ program, replica, files: droppedFiles(), index: siteIndex() });
  return worker;
}
