import { UNCOUNTED } from "../uncounted.js";
import { countBlobs } from "./blobs.js";
import { follow, type HeapSnapshot, isWeakMapPair } from "./snapshot.js";

/** The class through which the measuring child holds the task, so that paths can start there. */
export const TASK_HOLDER = "DulyTaskUnderCheck";

/** The plainest way to reach every object of a snapshot, and what each one counts for. */
export interface Walk {
  heap: HeapSnapshot;
  /** The task's function, or -1. */
  task: number;
  /** -1 where a path starts. */
  parent: Int32Array;
  parentEdge: Int32Array;
  /** 0 for whatever the measure leaves out. */
  heapBytes: Float64Array;
  /** On the ArrayBuffer or Blob that owns the storage, whose id is steadier than the storage's own. */
  bufferBytes: Float64Array;
}

/** A rank's edges are followed only when those of the ranks before it lead nowhere new. */
const RANK = { plain: 0, indirect: 1, engine: 2, passing: 3, uncounted: 4 } as const;
const PASSING_ROOTS = ["(Stack roots)", "(Handle scope)"];
const SHORTEST_PAIR_NAME = 60;

export function walkHeap(heap: HeapSnapshot): Walk {
  const { nodeCount, firstEdge, edgeTarget, edgeType } = heap;
  const weak = heap.edgeTypeNames.indexOf("weak");
  const array = heap.nodeTypeNames.indexOf("array");
  const native = heap.nodeTypeNames.indexOf("native");
  const rankOf = ranker(heap);
  const countsOf = counter(heap);
  const walk: Walk = {
    heap,
    task: findTask(heap),
    parent: new Int32Array(nodeCount).fill(-1),
    parentEdge: new Int32Array(nodeCount).fill(-1),
    heapBytes: new Float64Array(nodeCount),
    bufferBytes: new Float64Array(nodeCount),
  };
  const reached = new Uint8Array(nodeCount);
  /** The best rank under which a node waits, plus one. */
  const waitsAs = new Uint8Array(nodeCount);
  const waiting: number[][] = Object.values(RANK).map(() => []);
  const queue = new Uint32Array(nodeCount);
  let queued = 0;
  let visited = 0;
  let phase: number = RANK.plain;

  function reach(node: number, from: number, edge: number): void {
    reached[node] = 1;
    walk.parent[node] = from;
    walk.parentEdge[node] = edge;
    queue[queued++] = node;
    const counts = countsOf(node);
    if (counts === "buffer") walk.bufferBytes[from]! += heap.selfSize[node]!;
    if (counts !== "heap" || phase === RANK.uncounted) return;
    const isTable = heap.nodeType[node] === array;
    walk.heapBytes[node] = isTable ? tableBytes(heap, node, from) : heap.selfSize[node]!;
  }

  /** Node's hold on a FileHandle is weak, and only handles/files.ts keeps a forgotten one alive. */
  function isNodesHoldOnFile(from: number, target: number): boolean {
    return heap.nodeType[from] === native && heap.strings.is(heap.nodeName[target]!, "FileHandle");
  }

  function visit(node: number): void {
    for (let edge = firstEdge[node]!; edge < firstEdge[node + 1]!; edge++) {
      const target = edgeTarget[edge]!;
      if (reached[target] === 1 || edgeType[edge] === weak) continue;
      if (isNodesHoldOnFile(node, target)) continue;
      const rank = rankOf(node, edge, target);
      if (rank === RANK.plain || phase === RANK.uncounted) reach(target, node, edge);
      else if (waitsAs[target] === 0 || waitsAs[target]! > rank + 1) {
        waitsAs[target] = rank + 1;
        waiting[rank]!.push(node, edge);
      }
    }
  }

  for (const node of objectsOfClass(heap, UNCOUNTED)) reached[node] = 1;
  if (walk.task >= 0) reach(walk.task, -1, -1);
  reach(0, -1, -1);
  for (;;) {
    while (visited < queued) visit(queue[visited++]!);
    phase = waiting.findIndex((pairs) => pairs.length > 0);
    if (phase < 0) break;
    const pairs = waiting[phase]!;
    waiting[phase] = [];
    for (let at = 0; at < pairs.length; at += 2) {
      const target = edgeTarget[pairs[at + 1]!]!;
      if (reached[target] === 0) reach(target, pairs[at]!, pairs[at + 1]!);
    }
  }
  countBlobs(walk);
  return walk;
}

function objectsOfClass(heap: HeapSnapshot, name: string): number[] {
  const object = heap.nodeTypeNames.indexOf("object");
  const nodes = [];
  for (let node = 0; node < heap.nodeCount; node++) {
    if (heap.nodeType[node] === object && heap.strings.is(heap.nodeName[node]!, name))
      nodes.push(node);
  }
  return nodes;
}

function findTask(heap: HeapSnapshot): number {
  const tasks = objectsOfClass(heap, TASK_HOLDER).map((holder) => follow(heap, holder, "task"));
  return tasks.find((task) => task >= 0) ?? -1;
}

function typeCodes<Name extends string>(known: string[], ...names: Name[]): Record<Name, number> {
  return Object.fromEntries(names.map((name) => [name, known.indexOf(name)])) as Record<
    Name,
    number
  >;
}

function counter(heap: HeapSnapshot): (node: number) => "heap" | "buffer" | null {
  const { nodeType, nodeName, strings } = heap;
  const { native, synthetic, hidden, array } = typeCodes(
    heap.nodeTypeNames,
    "native",
    "synthetic",
    "hidden",
    "array",
  );
  return (node) => {
    const type = nodeType[node];
    if (type === native)
      return strings.is(nodeName[node]!, "system / JSArrayBufferData") ? "buffer" : null;
    if (type === synthetic) return null;
    const isEngineList =
      (type === hidden || type === array) && strings.is(nodeName[node]!, "system / WeakArrayList");
    return isEngineList ? null : "heap";
  };
}

function ranker(heap: HeapSnapshot): (from: number, edge: number, target: number) => number {
  const { nodeType, nodeName, edgeType, edgeName, strings } = heap;
  const nodes = typeCodes(
    heap.nodeTypeNames,
    "code",
    "object shape",
    "synthetic",
    "hidden",
    "array",
  );
  const edges = typeCodes(heap.edgeTypeNames, "property", "internal");
  const shape = nodes["object shape"];
  return (from, edge, target) => {
    const type = nodeType[target];
    const name = nodeName[target]!;
    if (type === nodes.code || type === shape) return RANK.uncounted;
    if (type === nodes.synthetic) {
      return PASSING_ROOTS.some((root) => strings.is(name, root)) ? RANK.passing : RANK.engine;
    }
    if (type === nodes.hidden && strings.startsWith(name, "system / NativeContext"))
      return RANK.engine;
    const label = edgeName[edge]!;
    if (edgeType[edge] === edges.property)
      return strings.is(label, "__proto__") ? RANK.indirect : RANK.plain;
    // A WeakMap's value lives as long as its key does, so the way through the key says more.
    const mayBePair =
      edgeType[edge] === edges.internal &&
      nodeType[from] === nodes.array &&
      strings.byteLength(label) >= SHORTEST_PAIR_NAME;
    return mayBePair && isWeakMapPair(strings.get(label)) ? RANK.passing : RANK.plain;
  };
}

const WEAK_COLLECTIONS = ["WeakMap", "WeakSet", "SafeWeakMap", "SafeWeakSet"];
const REGISTRIES = ["FinalizationRegistry", "SafeFinalizationRegistry"];
const MOST_BYTES_PER_WEAK_SLOT = 64;

/**
 * What the storage of `owner` counts for. A weak table is as large as it had to be between two
 * collections, which is a matter of chance. So it counts for no more than its living entries could need.
 */
function tableBytes(heap: HeapSnapshot, table: number, owner: number): number {
  const isNamed = (node: number, name: string): boolean =>
    heap.strings.is(heap.nodeName[node]!, name);
  const isOwnedBy = (name: string): boolean => isNamed(owner, name);
  const size = heap.selfSize[table]!;
  const isCollection = WEAK_COLLECTIONS.some(isOwnedBy);
  if (!isCollection && !REGISTRIES.some(isOwnedBy)) return size;

  const weak = heap.edgeTypeNames.indexOf("weak");
  let living = 0;
  for (let edge = heap.firstEdge[table]!; edge < heap.firstEdge[table + 1]!; edge++) {
    const isEntry = isCollection
      ? heap.edgeType[edge] === weak
      : isNamed(heap.edgeTarget[edge]!, "system / WeakCell");
    if (isEntry) living++;
  }
  return Math.min(size, living * MOST_BYTES_PER_WEAK_SLOT);
}
