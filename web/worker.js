// A Web Worker that loads and meshes. Its first message says what.

import { setDroppedFiles } from "./files.js";
import { setIndex, watchNetwork } from "./site.js";
import init, { serve } from "./voxlean-page.js";

addEventListener(
  "message",
  /** @param {MessageEvent<import("./workers.js").Setup>} message */
  async ({ data: { program, replica, files, index } }) => {
    setDroppedFiles(files);
    setIndex(index);
    watchNetwork((trouble) => postMessage({ trouble }));
    // Unlike a rejected promise, a reported error reaches the page.
    await init({ module_or_path: program }).then(() => serve(replica)).catch(reportError);
  },
  { once: true },
);
