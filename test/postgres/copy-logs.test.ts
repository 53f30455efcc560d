import { join } from "node:path";
import { expect, test } from "vitest";
import { commandsWith } from "../actions/task/support.js";
import { startWithLog } from "../api/actions/support.js";
import { minute, newDatabase, scratchFolder } from "../support/harness.js";
import { runCommand } from "../support/process.js";

test("a copy carries each attempt's log, whatever its bytes", async () => {
  const commands = commandsWith({ job: String.raw`printf '€\000\377'` });
  const source = await startWithLog({ db: join(scratchFolder(), "duly.db"), commands });
  await source.save("job", { command: { name: "job" } });
  await source.advance(minute(10));
  await source.close();

  const db = newDatabase();
  expect(await runCommand(["copy", "--from", source.db, "--to", db])).toMatchObject({ status: 0 });
  expect(await (await startWithLog({ db })).attemptsOf("job")).toEqual([
    [{ error: null, exitCode: 0, log: "€\0\uFFFD" }],
  ]);
});
