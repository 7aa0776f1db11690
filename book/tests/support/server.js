// Serves the built book as GitHub Pages does: gzipped, and under a sub-path.

import { once } from "node:events";
import compression from "compression";
import express from "express";
import { SITE } from "./site.js";

const SUB_PATH = "/courses/foml/";

/** Playwright's global set-up. Its workers start afterwards, and so inherit `BOOK_URL`. */
export default async function serve() {
  const server = express()
    .use((request, _response, next) => {
      request.headers["accept-encoding"] = "gzip";
      next();
    })
    .use(compression())
    .use(SUB_PATH, express.static(SITE))
    .listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  process.env.BOOK_URL = `http://127.0.0.1:${port}${SUB_PATH}`;
  return () => server.close();
}
