import { expect, test } from "vitest";
import { createDuly } from "../src/index.js";

test.each([
  [{ clock: "2026-01-01" }, /not an instant/],
  [{ keep: "a while" }, /keep/],
  [{ database: ":memory:" }, /"database" is not an option/],
  [{ db: "postgres:/user:hunter2@localhost/duly" }, /^Cannot open the database: give a file name/],
  [{ db: undefined, run: false }, /^db is undefined\. Set the variable/],
  [{ concurrency: 0 }, /concurrency/],
  [{ taskMemoryBytes: 1000 }, /128 MiB/],
  [{ allowHosts: ["[::1]", "billing.internal:8080"] }, /"billing.internal:8080" would never match/],
  [{ db: "sqlite:duly.db" }, /a file name or a postgres/],
  [{ db: "mysql://user:hunter2@localhost/duly" }, /^Cannot open the database: give a file name/],
])("createDuly refuses %j in one plain line", async (options, message) => {
  await expect(createDuly({ db: ":memory:", ...options })).rejects.toThrow(message);
});
