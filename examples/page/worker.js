import init, { serve } from "./built/page.js";

await init();
serve();
