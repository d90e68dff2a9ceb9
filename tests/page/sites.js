// The sites that are visited, made with the command. `scripts/test-page` builds both.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PNG } from "pngjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** The viewer without a world. */
export const VIEWER = join(ROOT, "target/site");
export const FOLDER = mkdtempSync(join(tmpdir(), "voxlean-page-"));
process.on("exit", () => rmSync(FOLDER, { recursive: true }));

/**
 * @param {...string} words
 * @returns {string} What it has printed.
 */
export function voxlean(...words) {
  const env = { ...process.env, XDG_CACHE_HOME: FOLDER };
  const program = join(ROOT, "target/debug/voxlean");
  return execFileSync(program, words, { cwd: FOLDER, env, encoding: "utf8", stdio: "pipe" });
}

/**
 * @param {string} name
 * @param {...string} words The input and its options.
 * @returns {string} The site's folder.
 */
export function publish(name, ...words) {
  const site = join(FOLDER, name);
  cpSync(VIEWER, site, { recursive: true });
  voxlean("publish", words[0], site, ...words.slice(1));
  return site;
}

/**
 * @param {...string} words
 * @returns {PNG} At the size of a visit.
 */
export function render(...words) {
  voxlean("render", ...words, "--size", "320x200", "-o", "render.png");
  return PNG.sync.read(readFileSync(join(FOLDER, "render.png")));
}
