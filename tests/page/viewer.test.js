// The viewer in Chromium, on each back end.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";

import { Visit, differingShare, launch } from "./browser.js";
import { Server } from "./server.js";
import { FOLDER, ROOT, VIEWER, publish, render, voxlean } from "./sites.js";

const [EYE, TARGET] = ["-40,150,-30", "30,70,50"];
const CAMERA = `eye=${EYE}&look-at=${TARGET}`;
/** Little to load, and nothing that moves. */
const NEAR = "quality=low&distance=128&paused";
const MARKUP = "<img src=x onerror=alert(1)>";

voxlean("convert", "--seed", "7", "--crop", "-512,,-512:511,,511", "hills.voxlean");
voxlean("convert", "--seed", "7", "--crop", "0,40,0:23,110,23", `${MARKUP}.schem`);
const HILLS = publish("hills", "hills.voxlean");
const LOW = render("hills/world", "--eye", EYE, "--look-at", TARGET, "--quality", "low", "--distance", "128");

/**
 * @param {PNG} seen
 * @param {PNG} expected
 * @param {number} most The share of pixels that may differ visibly. Two rasterisers draw them.
 */
function assertMatch(seen, expected, most = 0.01) {
  const share = differingShare(seen, expected, 16);
  if (share > most) {
    mkdirSync(join(ROOT, "target/page"), { recursive: true });
    for (const [name, picture] of Object.entries({ seen, expected })) {
      writeFileSync(join(ROOT, `target/page/${name}.png`), PNG.sync.write(picture));
    }
  }
  assert.ok(share <= most, `${share} of the pixels differ; both pictures are in target/page`);
}

/**
 * @param {number[]} from
 * @param {number[]} to
 * @returns {number}
 */
const distance = (from, to) => Math.hypot(...from.map((own, axis) => own - to[axis]));

for (const backend of /** @type {const} */ (["WebGPU", "WebGL 2"])) {
  describe(backend, () => {
    /** @type {import("playwright-core").Browser} */
    let browser;
    before(async () => (browser = await launch(backend)));
    after(() => browser.close());

    /**
     * A test with a server, whose `visit` opens a path on it.
     * @param {string} name
     * @param {string} site
     * @param {(visit: (path: string, options?: object) => Promise<Visit>, server: Server, t: import("node:test").TestContext) => Promise<void>} body
     */
    function visiting(name, site, body) {
      test(name, async (t) => {
        const [server, visits] = [await Server.start(site), []];
        t.after(async () => {
          await Promise.all(visits.map((own) => own.close())).finally(() => server.stop());
        });
        const visit = async (path, options) => visits[visits.push(await Visit.open(browser, server.url + path, options)) - 1];
        await body(visit, server, t);
      });
    }

    visiting("a published world looks as `render` draws its original, from a small download", HILLS, async (visit, server, t) => {
      const own = await visit(`#${CAMERA}&quality=high&distance=256&detail=64&paused&bare`);
      await own.loaded();
      assert.equal(await own.page.getAttribute("#picture", "data-backend"), backend);
      assert.ok(own.page.workers().length > 0);
      const options = ["--eye", EYE, "--look-at", TARGET, "--quality", "high", "--distance", "256", "--detail", "64"];
      assertMatch(await own.picture(), render("hills.voxlean", ...options), 0.03);

      const files = new Map(server.served.filter(({ path }) => !path.startsWith("world/")).map(({ path, bytes }) => [path, bytes]));
      const zipped = [...files.values()].reduce((sum, bytes) => sum + gzipSync(bytes, { level: 9 }).length, 0);
      t.diagnostic(`the viewer is ${zipped} bytes gzipped`);
      assert.ok(zipped <= 3e6, `the viewer is ${zipped} bytes gzipped`);
    });

    visiting("the first megabyte gives a picture of all of the world", HILLS, async (visit, server) => {
      const expected = render("hills/world", "--eye", EYE, "--look-at", TARGET, "--quality", "low", "--distance", "4096", "--detail", "32");
      server.policy = (path, bytes) => (path.startsWith("world/") && server.worldBytes() + bytes.length > 1e6 ? "hold" : "give");
      const own = await visit(`#${CAMERA}&quality=low&paused&bare`);
      await own.status(/voxlean/);
      await own.until(async () => differingShare(await own.picture(), expected, 64) < 0.1, "a picture");
    });

    visiting("a long flight shows no trend in memory", HILLS, async (visit, _, t) => {
      const own = await visit(`#${CAMERA}&${NEAR}&detail=64&bare`, { viewport: { width: 96, height: 64 } });
      await own.status(/voxlean/);
      // Up and down the world in rows, so that each is over new ground.
      const sizes = [];
      for (const [row, z] of [-420, -280, -140, 0, 140, 280, 420].entries()) {
        for (const x of [-390, -130, 130, 390].map((own) => (row % 2 ? -own : own))) {
          await own.page.evaluate((hash) => (location.hash = hash), `eye=${x},130,${z}&look-at=9,70,9&bare`);
          await own.status(new RegExp(`\\| ${x},130,${z}(?!.*loading$)`));
        }
        sizes.push(await own.memory());
      }
      t.diagnostic(`bytes after each row: ${sizes.join(", ")}`);
      assert.ok(sizes[6] < 1.15 * sizes[3], `bytes after each row: ${sizes.join(", ")}`);
    });

    visiting("it survives failed requests and a lost device, in an iframe", HILLS, async (visit, server) => {
      const failed = new Set();
      server.policy = (path) => (path.startsWith("world/") && !failed.has(path) && failed.size < 8 && failed.add(path) ? "fail" : "give");
      server.pages["host.html"] = `<link rel="icon" href="data:,"><body style="margin:0; overflow:hidden">
        <iframe src="./#${CAMERA}&${NEAR}&bare" width=320 height=200 style="border:0"></iframe>`;
      const script = () => {
        const request = globalThis.GPUAdapter?.prototype.requestDevice;
        if (!request) return;
        GPUAdapter.prototype.requestDevice = async function (...options) {
          return (globalThis.device = await request.apply(this, options));
        };
      };
      const own = await visit("host.html", { script });
      own.isExpected = (error) => error.includes("503");
      own.frame = own.page.frames()[1];
      await own.frame.waitForSelector("#network:has-text('Trying again')");
      await own.loaded();
      await own.frame.evaluate(() => {
        if (globalThis.device) device.destroy();
        else document.getElementById("picture").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
      });
      await own.notice(/the GPU was lost.*, and is back/);
      await own.loaded();
      await own.frame.waitForSelector("#network", { state: "hidden" });
      assertMatch(await own.picture(), LOW);
    });

    // Input is the same on both back ends, and slow to test.
    if (backend === "WebGPU") visiting("mouse and keys steer a map and a flight, and the address follows", HILLS, async (visit) => {
      const own = await visit(`#${CAMERA}&orbit&${NEAR}&hour=noon&bare`);
      const { mouse, keyboard } = own.page;
      await own.notice(/the link's hour is left out: expected an hour/);
      const drag = async (/** @type {"left" | "right"} */ button) => {
        await mouse.move(160, 100);
        await mouse.down({ button });
        await mouse.move(200, 110, { steps: 2 });
        await mouse.up({ button });
        return own.camera();
      };
      const hold = async (/** @type {string} */ key) => {
        await keyboard.down(key);
        await own.frames(4);
        await keyboard.up(key);
        return own.camera();
      };
      await own.status(/voxlean/);
      const start = await own.camera();
      const panned = await drag("left");
      assert.ok(distance(panned.target, start.target) > 10 && panned.eye[1] === start.eye[1]);
      const turned = await drag("right");
      assert.ok(distance(turned.target, panned.target) < 0.01 && distance(turned.eye, panned.eye) > 10);
      await mouse.wheel(0, -120);
      const zoomed = await own.camera();
      assert.ok(distance(zoomed.eye, zoomed.target) < 0.9 * distance(turned.eye, turned.target));
      const slid = await hold("ArrowUp");
      assert.ok(slid.isOrbit && distance(slid.target, zoomed.target) > 0.1);

      await keyboard.press("o");
      const risen = await hold("Space");
      assert.ok(!risen.isOrbit && risen.eye[1] > slid.eye[1]);
      const looked = await drag("left");
      assert.ok(distance(looked.eye, risen.eye) === 0 && distance(looked.target, risen.target) > 1);

      await own.loaded();
      const linked = await visit(new URL(own.page.url()).hash);
      await linked.loaded();
      assertMatch(await linked.picture(), await own.picture());
    });

    if (backend === "WebGL 2") visiting("fingers steer the generated world on a phone", VIEWER, async (visit) => {
      const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
      const own = await visit("#distance=48&entities=0&paused", phone);
      const session = await own.page.context().newCDPSession(own.page);
      const swipe = async (/** @type {number[][]} */ ...fingers) => {
        const touch = (type, at) => {
          const touchPoints = at === undefined ? [] : fingers.map((path, id) => ({ id, x: path[at], y: path[at + 1] }));
          return session.send("Input.dispatchTouchEvent", { type, touchPoints });
        };
        for (const [type, at] of [["touchStart", 0], ["touchMove", 2], ["touchEnd"]]) {
          await touch(type, at);
          await own.frames(2);
        }
        return own.camera();
      };
      await own.status(/^seed 0 - voxlean/);
      const start = await own.camera();
      const panned = await swipe([180, 400, 240, 400]);
      assert.ok(start.isOrbit && distance(panned.target, start.target) > 1);
      const pinched = await swipe([160, 400, 100, 400], [200, 400, 260, 400]);
      assert.ok(distance(pinched.eye, pinched.target) < 0.5 * distance(panned.eye, panned.target));

      await own.page.keyboard.press("o");
      const looked = await swipe([260, 400, 300, 400]);
      assert.ok(!looked.isOrbit && distance(looked.eye, pinched.eye) === 0 && distance(looked.target, pinched.target) > 1);
      const flown = await swipe([60, 450, 60, 400]);
      assert.ok(distance(flown.eye, looked.target) < distance(looked.eye, looked.target) || distance(flown.eye, looked.eye) > 1);
    });

    visiting("a dropped build is shown, edited and downloaded, and goes nowhere", VIEWER, async (visit, server) => {
      const own = await visit(`#${NEAR}&entities=0&bare`);
      await own.status(/voxlean/);
      const name = `${MARKUP}.schem`;
      const dataTransfer = await own.page.evaluateHandle(([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      }, [name, [...readFileSync(join(FOLDER, name))]]);
      await own.page.dispatchEvent("#input", "drop", { dataTransfer });
      await own.notice(/^opened/);
      await own.loaded();
      assert.equal(await own.page.title(), `${name} - voxlean`);
      assert.equal(await own.page.locator("img").count(), 0);

      await own.page.mouse.move(160, 100);
      const [, cell] = / at (\S+)/.exec(await own.status(/ at /));
      await own.page.mouse.click(160, 100);
      await own.status(/voxlean\*/);
      const [download] = await Promise.all([own.page.waitForEvent("download"), own.page.keyboard.press("Control+s")]);
      await download.saveAs(join(FOLDER, "edited.schem"));
      const air = (/** @type {string} */ file) => /\bair\b/.test(JSON.stringify(JSON.parse(voxlean("inspect", file, "--at", cell, "--json")).state_at));
      assert.deepEqual([air(name), air("edited.schem")], [false, true]);
      assert.deepEqual(new Set(server.methods), new Set(["GET"]));
    });

    visiting("edits far apart in a world come as a schematic each", VIEWER, async (visit) => {
      const own = await visit("#quality=low&distance=32&entities=0&bare");
      await own.status(/voxlean/);
      await own.page.mouse.move(160, 100);
      for (const x of [0, 3000]) {
        await own.page.evaluate((hash) => (location.hash = hash), `eye=${x},150,0&look-at=${x + 1},0,1&orbit&bare`);
        await own.status(new RegExp(`\\| ${x},150,0 .* at `));
        await own.page.mouse.click(160, 100);
        await own.frames(2);
      }
      const names = [];
      own.page.on("download", (download) => names.push(download.suggestedFilename()));
      await own.page.keyboard.press("Control+s");
      await own.until(() => names.length === 2, "two downloads");
      assert.deepEqual(names.sort(), ["seed 0-edited-1.schem", "seed 0-edited-2.schem"]);
    });

    visiting("a pack's folder that is picked dresses the world, and a bad file is told of", HILLS, async (visit) => {
      const textures = join(FOLDER, "pack/assets/minecraft/textures/block");
      const red = new PNG({ width: 16, height: 16 });
      red.data.fill(Buffer.from([255, 0, 0, 255]));
      mkdirSync(textures, { recursive: true });
      for (const name of ["grass_block_top", "stone", "sand", "oak_leaves"]) {
        writeFileSync(join(textures, `${name}.png`), PNG.sync.write(red));
      }
      writeFileSync(join(FOLDER, "pack/pack.mcmeta"), '{"pack": {"pack_format": 34, "description": ""}}');
      writeFileSync(join(FOLDER, "notes.txt"), "no world");
      const expected = render("hills/world", "--pack", "pack", "--eye", EYE, "--look-at", TARGET, "--quality", "low", "--distance", "128");
      assert.ok(differingShare(expected, LOW, 16) > 0.1);

      const own = await visit(`#${CAMERA}&${NEAR}&bare`);
      const pickers = [];
      own.page.on("filechooser", (picker) => pickers.push(picker));
      await own.status(/voxlean/);
      for (const [keys, path, answer] of [["Control+o", "notes.txt", /notes.txt: it is in no format/], ["Control+Shift+o", "pack", /^opened/]]) {
        await own.page.keyboard.press(keys);
        const picker = await own.until(() => pickers.pop(), "a picker");
        await picker.setFiles(join(FOLDER, path));
        await own.notice(answer);
      }
      await own.loaded();
      assertMatch(await own.picture(), expected);
    });

    visiting("the example draws terrain from its workers", join(ROOT, "examples/page"), async (visit) => {
      const own = await visit("", { viewport: { width: 660, height: 420 } });
      const hasGrass = ({ data }) => data.some((green, at) => at % 4 === 1 && green > data[at - 1] + 20 && green > data[at + 1] + 20);
      await own.until(async () => hasGrass(await own.picture()), "terrain");
      assert.equal(own.page.workers().length, 2);
    });
  });
}

test("without WebGPU and WebGL 2 it says so, and so it does of a damaged index, as text", async (t) => {
  const damaged = join(FOLDER, "damaged");
  cpSync(VIEWER, damaged, { recursive: true });
  writeFileSync(join(damaged, "world/index.json"), JSON.stringify({ format: MARKUP }));
  const browser = await launch("neither");
  t.after(() => browser.close());
  for (const [site, words] of [[VIEWER, "neither WebGPU nor WebGL 2"], [damaged, "index.json"]]) {
    const server = await Server.start(site);
    t.after(() => server.stop());
    const own = await Visit.open(browser, server.url);
    await own.page.waitForSelector(`#status:has-text("${words}")`);
    assert.equal(await own.page.locator("img").count(), 0);
    await own.close();
  }
});
