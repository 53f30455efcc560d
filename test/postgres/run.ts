// `npm run test:postgres [-- vitest arguments]`
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { startCluster } from "../support/postgres-cluster.js";

const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const url =
  process.env.DATABASE_URL ||
  (await startCluster().then(
    (cluster) => cluster.url,
    (error: Error) => {
      console.error(error.message);
      process.exit(1);
    },
  ));

const vitest = spawn(
  process.execPath,
  [
    fromRoot("node_modules/vitest/vitest.mjs"),
    ...["run", "--config", fromRoot("test/vitest.config.ts"), ...process.argv.slice(2)],
  ],
  {
    stdio: "inherit",
    env: { ...process.env, DULY_TEST_SUITE: "postgres", DULY_TEST_POSTGRES_URL: url },
  },
);
for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => vitest.kill(signal));

// A throwaway cluster is removed as this process exits.
const [status] = await once(vitest, "exit");
process.exit(status ?? 1);
