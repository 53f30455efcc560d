import { expect, test } from "vitest";
import { codesOf, listen, SAVE, schedule } from "../../server/support.js";
import { minute } from "../../support/harness.js";

test("a reply past the row limit is one error and no data", async () => {
  const { post } = await listen();
  await post(SAVE, schedule("a", { cadence: { every: "1s" } }));
  const page = `schedule(name: "a") { triggers(to: "${minute(60)}", first: 1000) { nodes { outcome } } }`;
  const pages = (count: number) =>
    `{ ${Array.from({ length: count }, (_, n) => `a${n}: ${page}`).join(" ")} }`;

  const over = await post(pages(60));
  expect(codesOf(over)).toEqual(["TOO_MANY_ROWS"]);
  expect(over.errors[0].message).toContain("50,000");
  expect(over).not.toHaveProperty("data");
  expect((await post(pages(2))).data.a1.triggers.nodes).toHaveLength(1000);
});
