import { afterEach, expect, onTestFinished, test } from "vitest";
import { startCluster } from "../support/postgres-cluster.js";
import { cleanUp, runCommand } from "../support/process.js";

afterEach(cleanUp);

test("a missing password ends the server with one plain line", async () => {
  const cluster = await startCluster();
  onTestFinished(() => cluster.close());
  const url = Object.assign(new URL(cluster.url), { password: "" });
  const { status, stderr } = await runCommand(["serve", "--port", "0", "--db", url.href], {
    env: { PGPASSWORD: undefined },
  });
  expect(status).toBe(1);
  expect(stderr).toMatch(/^duly: .*asks for a password.*\n$/);
}, 30_000);
