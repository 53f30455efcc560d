// Run in a fresh process for each sample: prints the milliseconds from a snapshot file to a retainer path.
import { openSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [reader, snapshotFile, sourceFile] = process.argv.slice(2);

async function withDuly() {
  const { nameOfNode, readSnapshot } = await import("../../../src/retention/heap/snapshot.js");
  const { walkHeap } = await import("../../../src/retention/heap/walk.js");
  const { Path, locator } = await import("../../../src/retention/heap/paths.js");
  const { vocabularyOf } = await import("../../../src/retention/heap/vocabulary.js");
  return () => {
    const heap = readSnapshot(openSync(snapshotFile, "r"));
    const object = heap.nodeTypeNames.indexOf("object");
    const node = heap.nodeType.findIndex(
      (type, at) => type === object && nameOfNode(heap, at) === "Needle",
    );
    const vocabulary = vocabularyOf([{ text: readFileSync(sourceFile, "utf8"), isRuntime: false }]);
    return locator(new Path(), walkHeap(heap), vocabulary, () => true)(node).path.lines();
  };
}

/** Only what a path needs: no dominators, retained sizes or index by id. */
async function withMemlab() {
  const { config, TraceFinder, utils } = createRequire(import.meta.url)("@memlab/core");
  config.muteConsole = true;
  return async () => {
    const heap = await utils.getSnapshotFromFile(snapshotFile, { buildNodeIdIndex: false });
    new TraceFinder().annotateShortestPaths(heap);
    let node;
    heap.nodes.forEach((each) => {
      if (each.type === "object" && each.name === "Needle") node = each;
      return node === undefined;
    });
    const path = [];
    for (; node.hasPathEdge; node = node.pathEdge.fromNode)
      path.unshift(node.pathEdge.name_or_index);
    return path;
  };
}

const reachPath = await (reader === "duly" ? withDuly() : withMemlab());
const started = performance.now();
const path = await reachPath();
console.log(JSON.stringify({ milliseconds: performance.now() - started, path }));
