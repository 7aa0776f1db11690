// The built book on disk.

import { existsSync, readdirSync } from "node:fs";
import path from "node:path";

/** The course's top folder. */
export const COURSE = path.resolve(import.meta.dirname, "../../..");

export const SITE = path.resolve(process.env.BOOK_SITE ?? path.join(COURSE, "book/site"));
if (!existsSync(path.join(SITE, "index.html"))) {
  throw new Error(`${SITE} holds no book; run \`cargo foml book build\` first`);
}

/** The lessons and the pages around them, such as `21-pca.html`. */
export const CHAPTERS = readdirSync(SITE).filter(
  (name) => name.endsWith(".html") && !["print.html", "toc.html"].includes(name),
);
