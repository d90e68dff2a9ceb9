// Starts the viewer in the page.

import { acceptDrops } from "./files.js";
import { attach, fail, showNetworkTrouble, showProgress } from "./page.js";
import { fetchIndex, persist, watchNetwork } from "./site.js";
import init, { view } from "./voxlean-page.js";
import { shareProgram } from "./workers.js";

/**
 * Compiles it from bytes, as not every server names WebAssembly's type.
 * @returns {Promise<WebAssembly.Module>}
 */
async function loadProgram() {
  const bytes = await persist(async () => {
    const response = await fetch(new URL("voxlean-page_bg.wasm", import.meta.url));
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    let received = 0;
    const counter = new TransformStream({
      transform(chunk, output) {
        received += chunk.length;
        showProgress(`Loading the viewer, ${(received / 1e6).toFixed(1)} MB so far`);
        output.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(counter)).arrayBuffer();
  });
  return WebAssembly.compile(bytes);
}

try {
  showProgress("Loading the viewer");
  attach();
  acceptDrops();
  watchNetwork(showNetworkTrouble);
  const [program] = await Promise.all([loadProgram(), fetchIndex()]);
  shareProgram(program);
  await init({ module_or_path: program });
  showProgress("Opening the world");
  await view(innerWidth, innerHeight);
} catch (error) {
  fail(`the viewer cannot start in this browser (${error.message})`);
}
