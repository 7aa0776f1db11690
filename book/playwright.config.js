import { defineConfig } from "@playwright/test";
import which from "which";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];
const executablePath =
  process.env.CHROMIUM ?? BROWSERS.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
if (!executablePath) {
  throw new Error(`none of ${BROWSERS.join(", ")} is on PATH; install one, or set CHROMIUM to its path`);
}

export default defineConfig({
  testDir: "tests",
  outputDir: "../target/browser-tests",
  globalSetup: "./tests/support/server.js",
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  // Only a hang should reach these, however busy the machine is.
  timeout: 300_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    baseURL: process.env.BOOK_URL,
    viewport: { width: 1366, height: 900 },
    launchOptions: { executablePath },
  },
});
