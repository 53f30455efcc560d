import { readFileSync } from "node:fs";
import { parse, print, separateOperations } from "graphql";
import { expect, test } from "vitest";
import { packageFile } from "../../../src/base/package-files.js";
import { startDuly } from "../../support/harness.js";
import { keysOf } from "./support.js";

const example = (name: string) => readFileSync(packageFile(`docs/examples/${name}`), "utf8");

test("the playground's tab does what its comments say, also a second time", async () => {
  const duly = await startDuly({ clock: "2031-07-01T00:00:00Z" });
  const operations = Object.values(separateOperations(parse(example("3-saved-filter.graphql"))));
  for (let round = 0; round < 2; round++) {
    let reply: any;
    for (const operation of operations) {
      reply = await duly.graphql(print(operation));
      expect(JSON.stringify(reply)).not.toContain('"reason"');
    }
    const frozen = reply.frozen.snapshots.nodes[0].records.nodes;
    expect(keysOf(reply.live.records.nodes)).toEqual(["B", "C"]);
    expect(frozen).toMatchObject([{ key: "A" }, { key: "B", data: { total: "212.50" } }]);
  }
});

test("the example file imports without options", async () => {
  const { client } = await startDuly();
  const text = example("orders.csv");
  expect(await client.importRecords({ collection: "orders", text })).toMatchObject({ added: 14 });
});
