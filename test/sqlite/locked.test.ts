import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { SOON } from "../api/actions/support.js";
import { startWithAlerts } from "../support/problems.js";

test("a database that cannot be written is the problem DATABASE, which alerts without it", async () => {
  const { duly, receiver } = await startWithAlerts();
  const other = new Sqlite(duly.db);
  onTestFinished(() => void other.close());
  const types = () => receiver.deliveries.map(({ body }) => body.type);
  other.exec("begin immediate");
  expect(await duly.client.problems()).toMatchObject({
    totalCount: 1,
    nodes: [{ code: "DATABASE", schedule: null, message: expect.stringContaining("cannot write") }],
  });
  expect(types()).toEqual([]);

  const now = performance.now.bind(performance);
  const later = vi.spyOn(performance, "now").mockImplementation(() => now() + 45_000);
  onTestFinished(() => later.mockRestore());
  const metrics = await (await duly.fetch(new Request("http://localhost/metrics"))).text();
  expect(metrics).toContain('duly_problems{code="DATABASE"} 1\n');
  await expect.poll(types, SOON).toEqual(["duly.database.down"]);

  other.exec("rollback");
  await expect.poll(() => duly.client.problems(), SOON).toMatchObject({ totalCount: 0 });
  await expect.poll(types, SOON).toEqual(["duly.database.down", "duly.database.recovered"]);
});
