import { describe, expect, test } from "vitest";
import { PermanentError, RetryAfterError } from "../../../src/index.js";
import { folderWith } from "../../actions/task/support.js";
import { minute } from "../../support/harness.js";
import { receiverAnswering, startWithLog } from "./support.js";

const ONCE = { cadence: { once: minute(10) }, maxAttempts: 2, retryDelay: "1m" };

const TASKS = {
  "a function": () => ({
    charge({ payload }) {
      throw payload === null
        ? new PermanentError("declined")
        : new RetryAfterError("declined", payload);
    },
  }),
  "a task file": () =>
    folderWith({
      "charge.mjs": `export default ({ payload: retryAfter }) => {
        const name = retryAfter === null ? "PermanentError" : "RetryAfterError";
        throw Object.assign(new Error("declined"), { name, retryAfter });
      }`,
    }),
};

describe("verdicts", () => {
  test.each(Object.entries<any>(TASKS))(
    "%s can end the retries or put them off",
    async (_, tasks) => {
      const duly = await startWithLog({ tasks: tasks() });
      const cases: any[] = [
        [null, [10]],
        ["5m", [10, 15]],
        [120_000, [10, 12]],
        ["1d", [10, 1450]],
        [1, [10, 11]],
        ["soon", [10, 11]],
      ];
      for (const [payload] of cases)
        await duly.save(`${payload}`, { task: "charge" }, { ...ONCE, payload });
      await duly.advance(minute(1500));

      for (const [payload, starts] of cases) {
        const error =
          payload === "soon"
            ? expect.stringMatching(/^declined .*retryAfter was ignored/)
            : "declined";
        expect(await duly.eventsOf(`${payload}`)).toMatchObject([
          {
            status: "FAILED",
            attempts: starts.map((start) => ({ startedAt: minute(start), error })),
          },
        ]);
      }
    },
  );

  test("a permanent status fails the event at once, and holds no schedule", async () => {
    const { url } = await receiverAnswering(500, 402, 410);
    const duly = await startWithLog();
    expect(
      await duly.trySave("charge", { webhook: { url, permanentStatuses: [200] } }),
    ).toMatchObject({
      reason: "OUT_OF_RANGE",
      field: "action.webhook.permanentStatuses.0",
    });
    const saved = await duly.save("charge", {
      webhook: { url, permanentStatuses: [410, 402, 402] },
    });
    expect(saved.definition.action.webhook.permanentStatuses).toEqual([402, 410]);
    await duly.advance(minute(30));

    expect(await duly.eventsOf("charge")).toMatchObject([
      { status: "FAILED", attempts: [{ httpStatus: 500 }, { httpStatus: 402 }] },
      { status: "FAILED", attempts: [{ httpStatus: 410 }] },
      { status: "SUCCEEDED" },
    ]);
  });
});
