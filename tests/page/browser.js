// Chromium on each back end, and a visit to the viewer in it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

/** @typedef {"WebGPU" | "WebGL 2" | "neither"} Backend */

const WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
/** @type {Record<Backend, string[]>} */
const FLAGS = {
  WebGPU: [...WEBGL, "--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader"],
  "WebGL 2": WEBGL,
  neither: ["--disable-3d-apis"],
};
/** In milliseconds. Software draws slowly. */
const PATIENCE = Number(process.env.PATIENCE ?? 180_000);

/**
 * The one that CHROMIUM names, or else `chromium` on the path.
 * @param {Backend} backend
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function launch(backend) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: FLAGS[backend] });
}

export class Visit {
  /** @type {string[]} */
  errors = [];
  /** @type {string[]} What the viewer has told the user. */
  notices = [];

  /**
   * @param {import("playwright-core").Browser} browser
   * @param {string} url
   * @param {import("playwright-core").BrowserContextOptions & {script?: () => void}} options
   * @returns {Promise<Visit>}
   */
  static async open(browser, url, { script, ...options } = {}) {
    const visit = new Visit();
    const page = await browser.newPage({ viewport: { width: 320, height: 200 }, ...options });
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => visit.errors.push(error.message));
    page.on("console", (line) => {
      // Chromium reports WebGL's and WebGPU's errors as warnings.
      const isError = line.type() === "error" || (line.type() === "warning" && /invalid|GL.*error/i.test(line.text()));
      (isError ? visit.errors : visit.notices).push(line.text().replace(/^%s /, ""));
    });
    if (script) await page.addInitScript(script);
    await page.goto(url);
    return Object.assign(visit, { page, frame: page.mainFrame() });
  }

  /**
   * Waits for the line that a desktop window has as its title.
   * @param {RegExp} pattern
   * @returns {Promise<string>}
   */
  async status(pattern) {
    const read = () => document.getElementById("input")?.getAttribute("alt") ?? "";
    return this.until(async () => pattern.exec(await this.frame.evaluate(read))?.input, `a status like ${pattern}`);
  }

  /**
   * @param {RegExp} pattern
   * @returns {Promise<string>}
   */
  notice(pattern) {
    return this.until(() => this.notices.find((line) => pattern.test(line)), `a notice like ${pattern}`);
  }

  /**
   * @template T
   * @param {() => T | Promise<T>} look
   * @param {string} what
   * @returns {Promise<T>} The first that is truthy.
   */
  async until(look, what) {
    for (const start = Date.now(); Date.now() - start < PATIENCE; await this.page.waitForTimeout(100)) {
      const found = await look();
      if (found) return found;
      assert.deepEqual(this.errors.filter((error) => !this.isExpected?.(error)), []);
    }
    assert.fail(`waited in vain for ${what}, after: ${this.notices.join("; ")}`);
  }

  /** @param {number} count */
  async frames(count) {
    await this.frame.evaluate(async (left) => {
      while (left-- > 0) await new Promise(requestAnimationFrame);
    }, count);
  }

  /** Until all in reach is drawn. The status follows a change a little later. */
  async loaded() {
    await this.status(/voxlean/);
    await this.frames(2);
    await this.page.waitForTimeout(300);
    await this.frames(2);
    await this.status(/ - voxlean(?!.*loading$)/);
  }

  /** @returns {Promise<PNG>} */
  async picture() {
    return PNG.sync.read(await this.page.screenshot());
  }

  /** @returns {Promise<{eye: number[], target: number[], isOrbit: boolean}>} What the address says, once it rests. */
  async camera() {
    await this.frames(2);
    await this.page.waitForTimeout(450);
    await this.frames(2);
    const keys = new URLSearchParams(await this.frame.evaluate(() => location.hash.slice(1)));
    const [eye, target] = ["eye", "look-at"].map((key) => keys.get(key).split(",").map(Number));
    return { eye, target, isOrbit: keys.has("orbit") };
  }

  /** @returns {Promise<number>} In bytes: WebAssembly's in the page and its workers, and the page's heap. */
  async memory() {
    const read = async (/** @type {string} */ url) => (await (await import(url)).default()).memory.buffer.byteLength;
    const url = new URL("viewer/voxlean-page.js", this.page.url()).href;
    const sizes = await Promise.all([this.page, ...this.page.workers()].map((own) => own.evaluate(read, url)));
    const session = await this.page.context().newCDPSession(this.page);
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize } = await session.send("Runtime.getHeapUsage");
    return sizes.reduce((sum, size) => sum + size, usedSize);
  }

  /** Fails if the console has had an error. */
  async close() {
    await this.page.close();
    assert.deepEqual(this.errors.filter((error) => !this.isExpected?.(error)), []);
  }
}

/**
 * @param {PNG} first
 * @param {PNG} second
 * @param {number} tolerance In levels of a channel.
 * @returns {number} The share of pixels that differ by more.
 */
export function differingShare(first, second, tolerance) {
  assert.deepEqual([first.width, first.height], [second.width, second.height]);
  let count = 0;
  for (let at = 0; at < first.data.length; at += 4) {
    count += [0, 1, 2].some((channel) => Math.abs(first.data[at + channel] - second.data[at + channel]) > tolerance);
  }
  return count / (first.width * first.height);
}
