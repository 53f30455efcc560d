import { cutShort, Scanner } from "./scanner.js";
import { StringTable } from "./string-table.js";

interface Header {
  node_count: number;
  edge_count: number;
  meta: {
    node_fields: string[];
    node_types: [string[]];
    edge_fields: string[];
    edge_types: [string[]];
    location_fields: string[];
  };
}

/** A V8 heap snapshot in columns. A node or an edge is an index into its columns; node 0 is the root. */
export interface HeapSnapshot {
  nodeCount: number;
  nodeTypeNames: string[];
  nodeType: Uint8Array;
  nodeName: Uint32Array;
  /** The same for an object in every snapshot of one process, and higher for a younger one. */
  nodeId: Uint32Array;
  selfSize: Float64Array;
  /** A node's edges run from its own entry up to the next node's. */
  firstEdge: Uint32Array;
  edgeTypeNames: string[];
  edgeType: Uint8Array;
  /** An index into `strings`, but a plain number for `element` and `hidden` edges. */
  edgeName: Uint32Array;
  edgeTarget: Uint32Array;
  /** Where a function is written, from 1; 0 where that is unknown. */
  line: Uint32Array;
  /** On that line, from 0. */
  column: Uint32Array;
  strings: StringTable;
}

type Columns = Record<string, Uint8Array | Uint32Array | Float64Array>;

const ROWS_PER_BATCH = 4096;

export function readSnapshot(fd: number, chunkBytes = 1 << 20): HeapSnapshot {
  const scanner = new Scanner(fd, chunkBytes);
  scanner.enterArray("nodes");
  const opening = scanner.slice(0, scanner.position).toString();
  const { snapshot } = JSON.parse(`${opening}]}`) as { snapshot: Header };
  const { meta, node_count: nodeCount, edge_count: edgeCount } = snapshot;

  const firstEdge = new Uint32Array(nodeCount + 1);
  const nodes = {
    type: new Uint8Array(nodeCount),
    name: new Uint32Array(nodeCount),
    id: new Uint32Array(nodeCount),
    self_size: new Float64Array(nodeCount),
    edge_count: firstEdge.subarray(1),
  };
  readColumns(scanner, meta.node_fields, nodeCount, nodes);
  for (let node = 0; node < nodeCount; node++) firstEdge[node + 1]! += firstEdge[node]!;

  scanner.enterArray("edges");
  const edges = {
    type: new Uint8Array(edgeCount),
    name_or_index: new Uint32Array(edgeCount),
    to_node: new Uint32Array(edgeCount),
  };
  readColumns(scanner, meta.edge_fields, edgeCount, edges);
  const nodeWidth = meta.node_fields.length;
  for (let edge = 0; edge < edgeCount; edge++) edges.to_node[edge]! /= nodeWidth;

  scanner.enterArray("locations");
  const locations = readLocations(scanner, snapshot);
  scanner.enterArray("strings");
  return {
    nodeCount,
    nodeTypeNames: meta.node_types[0],
    nodeType: nodes.type,
    nodeName: nodes.name,
    nodeId: nodes.id,
    selfSize: nodes.self_size,
    firstEdge,
    edgeTypeNames: meta.edge_types[0],
    edgeType: edges.type,
    edgeName: edges.name_or_index,
    edgeTarget: edges.to_node,
    ...locations,
    strings: new StringTable(scanner.slice(scanner.position)),
  };
}

/** The header says which fields a row has: they differ between versions of V8. */
function readColumns(scanner: Scanner, fields: string[], rowCount: number, columns: Columns): void {
  const width = fields.length;
  const batch = new Float64Array(ROWS_PER_BATCH * width);
  const column = new Float64Array(ROWS_PER_BATCH);
  for (let done = 0; done < rowCount; done += ROWS_PER_BATCH) {
    const rows = Math.min(ROWS_PER_BATCH, rowCount - done);
    if (scanner.readNumbers(batch.subarray(0, rows * width)) < rows * width) throw cutShort();
    for (const [name, target] of Object.entries(columns)) {
      const offset = fields.indexOf(name);
      if (offset < 0) throw new Error(`The heap snapshot has no ${name} field.`);
      pickColumn(batch, offset, width, column);
      target.set(column.subarray(0, rows), done);
    }
  }
}

function pickColumn(
  batch: Float64Array,
  offset: number,
  width: number,
  column: Float64Array,
): void {
  for (let row = 0; row < column.length; row++) column[row] = batch[row * width + offset]!;
}

function readLocations(
  scanner: Scanner,
  { meta, node_count }: Header,
): Pick<HeapSnapshot, "line" | "column"> {
  const [line, column] = [new Uint32Array(node_count), new Uint32Array(node_count)];
  const row = new Float64Array(meta.location_fields.length);
  const nodeField = meta.location_fields.indexOf("object_index");
  const lineField = meta.location_fields.indexOf("line");
  const columnField = meta.location_fields.indexOf("column");
  while (scanner.readNumbers(row) === row.length) {
    const node = row[nodeField]! / meta.node_fields.length;
    line[node] = row[lineField]! + 1;
    column[node] = row[columnField]!;
  }
  return { line, column };
}

export function typeOfNode(heap: HeapSnapshot, node: number): string {
  return heap.nodeTypeNames[heap.nodeType[node]!]!;
}

export function typeOfEdge(heap: HeapSnapshot, edge: number): string {
  return heap.edgeTypeNames[heap.edgeType[edge]!]!;
}

export function isWeakMapPair(edgeName: string): boolean {
  return /pair in WeakMap \(table @\d+\)$/.test(edgeName);
}

/** For a string this is its value, which must never reach a report. */
export function nameOfNode(heap: HeapSnapshot, node: number): string {
  return heap.strings.get(heap.nodeName[node]!);
}

/** The node at the end of the edge of that name, or -1. */
export function follow(heap: HeapSnapshot, node: number, name: string): number {
  if (node < 0) return -1;
  for (let edge = heap.firstEdge[node]!; edge < heap.firstEdge[node + 1]!; edge++) {
    const type = typeOfEdge(heap, edge);
    if (type === "element" || type === "hidden") continue;
    if (heap.strings.is(heap.edgeName[edge]!, name)) return heap.edgeTarget[edge]!;
  }
  return -1;
}
