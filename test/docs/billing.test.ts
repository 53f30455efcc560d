import { readFileSync } from "node:fs";
import { parse, print, separateOperations } from "graphql";
import { expect, test } from "vitest";
import { reconcile } from "../../docs/examples/billing.js";
import invoice from "../../docs/examples/tasks/invoice.mjs";
import { packageFile } from "../../src/base/package-files.js";
import { billFourteenMonths } from "../support/billing-months.js";
import { minute, startDuly } from "../support/harness.js";

test("60 customers get one bill for each period of 14 months, through outages, pauses and churn", async () => {
  expect(await billFourteenMonths(":memory:", 60)).toBeGreaterThan(300);
});

test("a cancellation in the trial that is taken back is reported until the schedule is resumed", async () => {
  const { client } = await startDuly({ tasks: { charge: () => "paid" } });
  await client.saveGroup({ input: { name: "payments", concurrency: 1 } });
  const signedUpAt = new Date(minute(0));
  const row = {
    id: "acme",
    timeZone: "UTC",
    signedUpAt,
    firstBillAt: new Date(minute(60)),
    endsAt: null,
  };
  expect(await reconcile(client, [row])).toEqual([]);
  expect(await reconcile(client, [{ ...row, endsAt: signedUpAt }])).toEqual([]);
  expect(await reconcile(client, [row])).toEqual([
    expect.stringMatching(/billing\/acme.*was ended/),
  ]);
  expect(await reconcile(client, [{ ...row, endsAt: row.firstBillAt }])).toEqual([]);
  await client.resumeSchedule({ name: "billing/acme" });
  expect(await reconcile(client, [row])).toEqual([]);
});

test("the playground's tab does what its comments say", async () => {
  const duly = await startDuly({ tasks: { invoice } });
  const tab = readFileSync(packageFile("docs/examples/5-billing.graphql"), "utf8");
  const replies: Record<string, any> = {};
  for (const [name, operation] of Object.entries(separateOperations(parse(tab)))) {
    replies[name] = await duly.graphql(print(operation));
    expect(JSON.stringify(replies[name])).not.toContain('"reason"');
    await duly.advance(minute(Object.keys(replies).length));
  }
  const days = replies.Dates.previewCadence.times.map((time) => time.slice(5, 10));
  expect(days.slice(0, 4)).toEqual(["02-02", "03-02", "03-31", "04-30"]);
  expect(replies.Bills.events.nodes.map(({ output }) => output.period)).toEqual([
    "2025-08-31",
    "2025-09-30",
    "2025-10-31",
    "2025-11-30",
    "2025-12-31",
  ]);
  expect(replies.PauseAll.pauseSchedules.changed).toBe(1);
  expect(replies.ResumeAll.resumeSchedules.changed).toBe(1);
  expect(replies.End.endSchedule.state).toBe("ENDED");
});
