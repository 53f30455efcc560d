import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ADVICE_BY_JOB } from "../../../src/base/advice-words.js";
import { packageFile } from "../../../src/base/package-files.js";
import { startDuly } from "../../support/harness.js";
import { job } from "../../support/schedules.js";

test("the manual's table is the advice that the console shows", () => {
  const rows = readFileSync(packageFile("docs/choosing.md"), "utf8")
    .replaceAll("`", "")
    .split("\n")
    .filter((line) => line.startsWith("| "))
    .map((line) =>
      line
        .split("|")
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  expect(rows.slice(1)).toEqual(
    ADVICE_BY_JOB.map((row) => [row.job, ...Object.values(row.settings), row.also]),
  );
});

test("the Held for a missing catchUp names each job beside its mode", async () => {
  const duly = await startDuly();
  const held: any = await duly.client.saveSchedule({ input: job({ catchUp: null }) });
  const sentences = held.message.split(". ");
  for (const advice of ADVICE_BY_JOB) {
    const sentence = sentences.find((each) => each.startsWith(advice.settings.catchUp));
    expect(sentence).toContain(advice.job.toLowerCase());
  }
});
