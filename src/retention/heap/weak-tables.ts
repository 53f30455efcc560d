import type { HeapSnapshot } from "./snapshot.js";

const WEAK_COLLECTIONS = ["WeakMap", "WeakSet", "SafeWeakMap", "SafeWeakSet"];
const REGISTRIES = ["FinalizationRegistry", "SafeFinalizationRegistry"];
const MOST_BYTES_PER_WEAK_SLOT = 64;

/**
 * What the storage of `owner` counts for. A weak table is as large as it had to be between two
 * collections, which is a matter of chance. So it counts for no more than its living entries could need.
 */
export function tableBytes(heap: HeapSnapshot, table: number, owner: number): number {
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
