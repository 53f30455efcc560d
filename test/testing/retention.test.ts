// Through the built package, as a user imports it.
import { pathToFileURL } from "node:url";
import { checkRetention, retentionMatchers } from "duly/testing";
import { expect, test } from "vitest";
import { writeTask } from "../retention/support.js";

expect.extend(retentionMatchers);

const CHECK = { cycles: 5, allowedBytes: 0, measure: "HEAP_AND_BUFFERS" } as const;
const SOURCE = `import { open } from "node:fs/promises";
  const previews = [];
  export async function forget() { await open(import.meta.filename); }
  export function report({ window, snapshot }) {
    if (window.from !== "2026-03-09T23:00:00.000Z") throw new Error(window.from);
    const blob = new Blob([Buffer.alloc(snapshot.count)]);
    previews.push(blob, blob.slice(1), new Blob([blob]));
    URL.createObjectURL(blob);
  }`;

test("a named export gets a window and a snapshot, and a failure prints its holder", async () => {
  const result = await checkRetention(pathToFileURL(writeTask({ "jobs.mjs": SOURCE })), {
    ...CHECK,
    measure: "BUFFERS",
    export: "report",
    window: {
      from: "now-1d/d",
      to: "now/d",
      timeZone: "Europe/Berlin",
      anchor: "2026-03-11T12:00:00Z",
    },
    snapshot: { id: "monday", count: 1000 },
  });
  // The Blob counts once, however many ways lead to it.
  expect(() => expect(result).toBeWithinAllowance()).toThrow(
    /kept 5,000 bytes, over[^]*> previews \(Array\)/,
  );
});

test("with no allowance for them, open files warn, and add no byte", async () => {
  const file = writeTask({ "jobs.mjs": SOURCE });
  const result = await checkRetention(file, { ...CHECK, export: "forget" });
  expect(result).toBeWithinAllowance();
  expect(result).toMatchObject({
    handles: [{ kind: "FILE", count: 5, openedAt: "jobs.mjs:3" }],
    warnings: [{ code: "HANDLES_LEFT_OPEN", field: "allowedHandles" }],
  });
});

test("a check that measured nothing fails the matcher both ways", async () => {
  const file = writeTask({ "jobs.mjs": SOURCE });
  const misspelt = await checkRetention(file, { ...CHECK, allowedHandle: 0 });
  expect(() => expect(misspelt).toBeWithinAllowance()).toThrow(
    /no field "allowedHandle".*\nChoices: .*allowedHandles/,
  );
  const absent = await checkRetention(file, { ...CHECK, export: "absent" });
  expect(() => expect(absent).not.toBeWithinAllowance()).toThrow(/TASK_FAILED.*"absent"/);
  expect(() => expect(Promise.resolve()).not.toBeWithinAllowance()).toThrow(/awaited/);
});
