import { follow, type HeapSnapshot, isWeakMapPair, typeOfEdge, typeOfNode } from "./snapshot.js";

export const NATIVE_BLOB = "Node / Blob";

/** What is read and changed of a walk through the heap. */
interface Counts {
  heap: HeapSnapshot;
  parent: Int32Array;
  parentEdge: Int32Array;
  heapBytes: Float64Array;
  bufferBytes: Float64Array;
}

/**
 * Adds the contents of each Blob to the buffer bytes of its JavaScript handle. Blobs that are made
 * of one another share their nodes, and so count once. Slices do not: see ../blob-slices.ts.
 */
export function countBlobs(walk: Counts): void {
  const { heap, parent, parentEdge } = walk;
  const seen = new Set<number>();
  const wholes: { contents: number; handle: number }[] = [];
  for (let node = 0; node < heap.nodeCount; node++) {
    if (!heap.strings.is(heap.nodeName[node]!, NATIVE_BLOB)) continue;
    const contents = follow(heap, node, "data_queue_");
    if (contents < 0) continue;
    const wrapper = follow(heap, node, "native_to_javascript");
    const handle = wrapper < 0 ? node : wrapper;
    if (edgesOf(heap, handle).some((edge) => isSliceLink(heap, edge))) seen.add(contents);
    else wholes.push({ contents, handle });
  }

  for (const { contents, handle } of wholes) {
    const onlySlicesHoldIt = parentEdge[handle]! >= 0 && isSliceLink(heap, parentEdge[handle]!);
    if (onlySlicesHoldIt) walk.heapBytes[handle] = 0;
    const owner = onlySlicesHoldIt ? parent[handle]! : handle;
    const pending = [contents];
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      if (seen.has(node) || typeOfNode(heap, node) !== "native") continue;
      seen.add(node);
      if (heap.strings.is(heap.nodeName[node]!, "Node / BackingStore"))
        walk.bufferBytes[owner]! += heap.selfSize[node]!;
      for (const edge of edgesOf(heap, node)) pending.push(heap.edgeTarget[edge]!);
    }
  }
}

function edgesOf({ firstEdge }: HeapSnapshot, node: number): number[] {
  const first = firstEdge[node]!;
  return Array.from({ length: firstEdge[node + 1]! - first }, (_, at) => first + at);
}

/** No other WeakMap has a Blob's handle as its key. */
function isSliceLink(heap: HeapSnapshot, edge: number): boolean {
  return (
    typeOfEdge(heap, edge) === "internal" && isWeakMapPair(heap.strings.get(heap.edgeName[edge]!))
  );
}
