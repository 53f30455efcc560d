import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

/** These need more than `npm install` gives, so each has its own command. */
const SUITES = { browser: "test/browser", package: "test/package", postgres: "test/postgres" };
const suite = process.env.DULY_TEST_SUITE;

function include() {
  if (!suite) return ["test/**/*.test.ts"];
  const own = `${SUITES[suite]}/**/*.test.ts`;
  return suite === "postgres" ? [own, "test/api/**/*.test.ts", "test/db/**/*.test.ts"] : [own];
}

export default defineConfig({
  root: fileURLToPath(new URL("..", import.meta.url)),
  // Otherwise Vitest loads graphql twice, as ESM and as CommonJS.
  resolve: { alias: [{ find: /^graphql$/, replacement: "graphql/index.js" }] },
  test: {
    include: include(),
    exclude: [
      "**/node_modules/**",
      ...(suite ? [] : Object.values(SUITES).map((folder) => `${folder}/**`)),
    ],
    globalSetup: ["test/support/build.ts"],
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
