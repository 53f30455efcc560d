import { expect, test, vi } from "vitest";
import { TABLE_SETS } from "../../src/migrations.js";
import { findFronts } from "../../src/scheduler/store/queue.js";
import { open } from "../support/notes-database.js";

test.each([true, false])(
  "a claim reads no finished event (side by side: %s)",
  async (sideBySide) => {
    const { read } = await open(":memory:", TABLE_SETS as any);
    const run = vi.spyOn(read, "run");
    await findFronts(read, [{ id: 1, take: 1 }], sideBySide);
    const [{ sql, parameters }] = run.mock.lastCall;
    const { rows } = await read.run({
      sql: `explain query plan ${sql}`,
      parameters: parameters.map(() => 1),
    });
    const reads = rows
      .map((row) => row["detail"])
      .filter((detail) => /^(SEARCH|SCAN) events/.test(detail));
    expect(reads).toHaveLength(sideBySide ? 2 : 3);
    for (const detail of reads) expect(detail).toMatch(/INDEX events_(queued|waiting|running)/);
  },
);
