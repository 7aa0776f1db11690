// Playwright's `test`, made to fail on anything that goes wrong in the browser meanwhile.

import { test as base, expect } from "@playwright/test";

export { expect };

/** @import { Fixtures, PlaywrightTestArgs, PlaywrightTestOptions } from "@playwright/test" */

/** @type {Fixtures<{ problems: string[] }, {}, PlaywrightTestArgs & PlaywrightTestOptions>} */
const fixtures = {
  /** Errors, failed requests and requests outside the book. A test that expects one removes it. */
  problems: [
    async ({ context, baseURL }, use) => {
      /** @type {string[]} */
      const problems = [];
      context.on("weberror", (error) => problems.push(`uncaught: ${error.error().message}`));
      context.on("console", (message) => {
        if (message.type() === "error") problems.push(`console: ${message.text()}`);
      });
      context.on("response", (response) => {
        if (response.status() >= 400) problems.push(`${response.status()}: ${response.url()}`);
      });
      context.on("requestfailed", (request) => {
        // Leaving a page abandons whatever it was still fetching.
        const reason = request.failure()?.errorText;
        if (reason !== "net::ERR_ABORTED") problems.push(`${reason}: ${request.url()}`);
      });
      await context.route(
        (url) => !url.href.startsWith(String(baseURL)),
        (route) => {
          problems.push(`outside the book: ${route.request().url()}`);
          return route.abort();
        },
      );
      await use(problems);
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],
};

export const test = base.extend(fixtures);
