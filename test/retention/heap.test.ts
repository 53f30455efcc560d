import { closeSync, openSync, readFileSync, truncateSync } from "node:fs";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Path } from "../../src/retention/heap/paths.js";
import { readSnapshot } from "../../src/retention/heap/snapshot.js";
import { vocabularyOf } from "../../src/retention/heap/vocabulary.js";
import { scratchFolder } from "../support/harness.js";

test("the reader agrees with JSON.parse wherever its chunks end, and refuses half a file", () => {
  const file = join(scratchFolder(), "heap.json");
  const awkward = String.raw`globalThis.kept = ['"]\\', "é\n☃", '"strings":[']`;
  execFileSync(process.execPath, ["-e", `${awkward}; v8.writeHeapSnapshot(process.argv[1])`, file]);
  const fd = openSync(file, "r");
  onTestFinished(() => closeSync(fd));
  const text = readFileSync(file, "utf8");
  const { snapshot, nodes, edges, strings } = JSON.parse(text);
  const column = (rows, fields, name) =>
    rows.filter((_, at) => fields[at % fields.length] === name);
  const { node_fields, edge_fields } = snapshot.meta;

  const heap = readSnapshot(fd, 61);
  expect(heap.nodeId.join()).toBe(column(nodes, node_fields, "id").join());
  expect(heap.selfSize.join()).toBe(column(nodes, node_fields, "self_size").join());
  expect(heap.firstEdge.at(-1)).toBe(snapshot.edge_count);
  const targets = column(edges, edge_fields, "to_node").map((at) => at / node_fields.length);
  expect(heap.edgeTarget.join()).toBe(targets.join());
  expect(Array.from({ length: heap.strings.count }, (_, at) => heap.strings.get(at))).toEqual(
    strings,
  );

  for (const share of [0.99, 0.1]) {
    truncateSync(file, Math.floor(text.length * share));
    expect(() => readSnapshot(fd)).toThrow("cut short");
  }
});

test("only identifiers and the names of events count as spelled by the source", () => {
  const source = [
    `const quotes = /["'\`]/; // inComment`,
    `bus.on("order:paid", $handler); /* inBlock */`,
    `größe["inString"] = 'it\\'s inEscape' + \`inTemplate\` + afterAll;`,
  ].join("\n");
  const words = vocabularyOf([{ text: source, isRuntime: false }]);
  const spelled = ["quotes", "order:paid", "$handler", "größe", "afterAll"];
  const data = ["inComment", "inBlock", "inString", "inEscape", "inTemplate"];
  expect([...spelled, ...data].filter((word) => words.has(word))).toEqual(spelled);
});

test.each([
  ["head next next next next", ["head", "next, repeated"]],
  ["head a b a b a b end", ["head", "a", "b, the last 2 steps repeated", "end"]],
  ["item parts item", ["item", "parts", "item"]],
])("the path %s is folded only where it repeats", (steps, lines) => {
  const path = steps
    .split(" ")
    .reduce((from, text) => from.extend({ text, named: true }), new Path());
  expect(path.lines()).toEqual(lines);
});
