import type { RetentionCheck } from "../../actions/kind.js";
import type { Retainer } from "../report.js";
import { Path, type Location, locator } from "./paths.js";
import type { Vocabulary } from "./vocabulary.js";
import type { Walk } from "./walk.js";

type Measure = RetentionCheck["measure"];

export interface Totals {
  heapBytes: number;
  bufferBytes: number;
  /** Every object with a higher id was made after this snapshot. */
  lastId: number;
}

interface Amount {
  objects: number;
  bytes: number;
}

interface Holding extends Amount {
  byPath: Map<Path, number>;
}

const MOST_RETAINERS = 10;

export function totalsOf(walk: Walk): Totals {
  const totals = { heapBytes: 0, bufferBytes: 0, lastId: 0 };
  const isObject = objectTest(walk);
  for (let node = 0; node < walk.heap.nodeCount; node++) {
    totals.heapBytes += walk.heapBytes[node]!;
    totals.bufferBytes += walk.bufferBytes[node]!;
    if (isObject(node)) totals.lastId = Math.max(totals.lastId, walk.heap.nodeId[node]!);
  }
  return totals;
}

/** Only an object on the JavaScript heap keeps its id from one snapshot to the next. */
function objectTest({ heap }: Walk): (node: number) => boolean {
  const native = heap.nodeTypeNames.indexOf("native");
  const synthetic = heap.nodeTypeNames.indexOf("synthetic");
  return (node) => heap.nodeType[node] !== native && heap.nodeType[node] !== synthetic;
}

function indexById(walk: Walk): (id: number) => number {
  const nodes = new Int32Array(totalsOf(walk).lastId + 1).fill(-1);
  const isObject = objectTest(walk);
  for (let node = 0; node < walk.heap.nodeCount; node++) {
    if (isObject(node)) nodes[walk.heap.nodeId[node]!] = node;
  }
  return (id) => nodes[id] ?? -1;
}

/**
 * Splits the growth between two snapshots among its holders: what each gained, less what it let go.
 * So a full cache that only turns over nets nothing, and an array of plain numbers is still found.
 * A holder is an object with an id up to `lastOldId` that is still there at the end.
 */
export function findRetainers(
  { before, after, lastOldId }: { before: Walk; after: Walk; lastOldId: number },
  measure: Measure,
  vocabulary: Vocabulary,
): Retainer[] {
  const root = new Path();
  const holdings = new Map<Path, Holding>();
  const nodeBefore = indexById(before);
  const nodeAfter = indexById(after);
  const isOld = (id: number): boolean => id <= lastOldId && nodeAfter(id) >= 0;
  const bytesOf = (walk: Walk, node: number): number =>
    node < 0 ? 0 : walk.bufferBytes[node]! + (measure === "BUFFERS" ? 0 : walk.heapBytes[node]!);

  function add({ holder, path }: Location, objects: number, bytes: number): void {
    let holding = holdings.get(holder);
    if (!holding) holdings.set(holder, (holding = { objects: 0, bytes: 0, byPath: new Map() }));
    holding.objects += objects;
    holding.bytes += bytes;
    holding.byPath.set(path, (holding.byPath.get(path) ?? 0) + bytes);
  }

  // A young object is taken off one snapshot and added to the next even if it is in both, because
  // it may have passed from a variable such as `latest` to the list that really keeps it.
  const sides = [
    { walk: after, other: before, inOther: nodeBefore, sign: 1 },
    { walk: before, other: after, inOther: nodeAfter, sign: -1 },
  ];
  for (const { walk, other, inOther, sign } of sides) {
    const { nodeCount, nodeId } = walk.heap;
    const locationOf = locator(root, walk, vocabulary, (node) => isOld(nodeId[node]!));
    for (let node = 0; node < nodeCount; node++) {
      const bytes = bytesOf(walk, node);
      if (bytes === 0) continue;
      const id = nodeId[node]!;
      if (!isOld(id) || bytes !== bytesOf(other, inOther(id)))
        add(locationOf(node), sign, sign * bytes);
    }
  }

  return [...holdings]
    .filter(([, holding]) => holding.bytes > 0)
    .toSorted(([, one], [, other]) => other.bytes - one.bytes)
    .slice(0, MOST_RETAINERS)
    .map(([holder, holding]) => ({
      path: mainBranch(holder, holding).lines(),
      objects: Math.max(0, holding.objects),
      bytes: holding.bytes,
    }));
}

/** Goes on below the holder for as long as one branch has most of the bytes, to show what is kept. */
function mainBranch(holder: Path, holding: Holding): Path {
  const below = new Map<Path, number>();
  for (const [end, bytes] of holding.byPath) {
    for (let path: Path | null = end; path && path.depth > holder.depth; path = path.parent) {
      below.set(path, (below.get(path) ?? 0) + bytes);
    }
  }
  for (let path = holder; ;) {
    const next = [...path.children.values()].find(
      (child) => child.parent === path && 2 * (below.get(child) ?? 0) > holding.bytes,
    );
    if (!next) return path;
    path = next;
  }
}
