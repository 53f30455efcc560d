import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

/** These are slow, or need more than `npm install` gives, so each has its own command. */
const SUITES = {
  browser: ["test/browser"],
  package: ["test/package"],
  postgres: ["test/postgres"],
  slow: ["test/cli", "test/docs", "test/faults", "test/retention"],
};
const suite = process.env.DULY_TEST_SUITE;

function include() {
  if (!suite) return ["test/**/*.test.ts"];
  const alsoOnPostgres = suite === "postgres" ? ["test/api", "test/db"] : [];
  return [...SUITES[suite], ...alsoOnPostgres].map((folder) => `${folder}/**/*.test.ts`);
}

export default defineConfig({
  root: fileURLToPath(new URL("..", import.meta.url)),
  // Otherwise Vitest loads graphql twice, as ESM and as CommonJS.
  resolve: { alias: [{ find: /^graphql$/, replacement: "graphql/index.js" }] },
  test: {
    include: include(),
    exclude: [
      "**/node_modules/**",
      ...(suite
        ? []
        : Object.values(SUITES)
            .flat()
            .map((folder) => `${folder}/**`)),
    ],
    globalSetup: [suite === "package" ? "test/package/setup.ts" : "test/support/build.ts"],
    maxWorkers: 2,
    // Loading Duly anew for every file would take longer than most files' tests.
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
