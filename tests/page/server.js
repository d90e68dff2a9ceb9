// A static host that sets no special headers, and serves a folder under a path.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";

const BASE = "/maps/our town/";
const TYPES = { ".html": "text/html", ".js": "text/javascript" };

export class Server {
  /** @type {{path: string, bytes: Buffer}[]} What it has given, in order. */
  served = [];
  /** @type {string[]} The method of each request. */
  methods = [];
  /** @type {(path: string, bytes: Buffer) => "give" | "fail" | "hold"} */
  policy = () => "give";
  /** @type {Record<string, string>} Pages beside those of the folder. */
  pages = {};

  /**
   * @param {string} folder
   * @returns {Promise<Server>}
   */
  static async start(folder) {
    const server = new Server();
    server.http = createServer(async (request, response) => {
      const path = normalize(decodeURIComponent(request.url)).slice(BASE.length) || "index.html";
      const bytes = server.pages[path] ?? (await readFile(join(folder, path)).catch(() => undefined));
      server.methods.push(request.method);
      const verdict = bytes ? server.policy(path, bytes) : "missing";
      if (verdict === "hold") return;
      if (verdict !== "give") return response.writeHead(bytes ? 503 : 404).end();
      server.served.push({ path, bytes: Buffer.from(bytes) });
      response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" }).end(bytes);
    });
    await new Promise((listening) => server.http.listen(0, "127.0.0.1", listening));
    server.url = `http://127.0.0.1:${server.http.address().port}${encodeURI(BASE)}`;
    return server;
  }

  /** @returns {number} Of the published world's files. */
  worldBytes() {
    const files = this.served.filter(({ path }) => path.startsWith("world/"));
    return files.reduce((sum, { bytes }) => sum + bytes.length, 0);
  }

  stop() {
    this.http.closeAllConnections();
    this.http.close();
  }
}
