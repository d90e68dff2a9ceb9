// What workers spare the page's main thread, and meshing in WebAssembly beside native code.
// `scripts/bench-page` runs it, with the native time in microseconds as its argument.

import { join } from "node:path";

import { Visit, launch } from "./browser.js";
import { Server } from "./server.js";
import { ROOT, VIEWER } from "./sites.js";

const FRAMES = 100;

/**
 * While the generated world first loads. The picture is tiny and narrow, so that software keeps up.
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 * @returns {Promise<number>} The main thread's CPU time in scripts, in milliseconds a frame.
 */
async function streamingFrame(browser, url) {
  const visit = await Visit.open(browser, url, { viewport: { width: 96, height: 64 } });
  const session = await visit.page.context().newCDPSession(visit.page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const seconds = async () => (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ScriptDuration").value;
  await visit.status(/loading$/);
  await visit.frames(30);
  const start = await seconds();
  await visit.frames(FRAMES);
  const spent = (await seconds()) - start;
  await visit.status(/loading$/);
  await visit.close();
  return (1000 * spent) / FRAMES;
}

const viewer = await Server.start(VIEWER);
for (const backend of /** @type {const} */ (["WebGPU", "WebGL 2"])) {
  const browser = await launch(backend);
  const url = `${viewer.url}#quality=low&distance=512&entities=0&bare&fov=5&eye=0,200,0&look-at=1,0,1`;
  const [alone, helped] = [await streamingFrame(browser, `${url}&workers=0`), await streamingFrame(browser, url)];
  console.log(`${backend}: a streaming frame takes ${helped.toFixed(2)} ms with workers and ${alone.toFixed(2)} without: ${(helped / alone).toFixed(2)}`);
  await browser.close();
}
viewer.stop();

const [mesher, browser] = [await Server.start(join(ROOT, "target/meshing")), await launch("neither")];
mesher.pages["index.html"] = '<link rel="icon" href="data:,">';
const { page } = await Visit.open(browser, mesher.url);
const wasm = await page.evaluate(async (url) => {
  const program = await import(url);
  await program.default();
  return program.microseconds();
}, `${mesher.url}meshing.js`);
const native = Number(process.argv[2]);
console.log(`a chunk takes ${wasm.toFixed(1)} µs in WebAssembly and ${native} natively: ${(wasm / native).toFixed(2)}`);
await browser.close();
mesher.stop();
