import { SCRIPT_URL } from "../protocol.js";
import { NATIVE_BLOB } from "./blobs.js";
import {
  follow,
  type HeapSnapshot,
  isWeakMapPair,
  nameOfNode,
  typeOfEdge,
  typeOfNode,
} from "./snapshot.js";
import { fileName, filePath } from "./source-lines.js";
import type { Vocabulary } from "./vocabulary.js";
import type { Walk } from "./walk.js";

/** One line of a retainer path: how its parent holds an object, and what the object is. */
export interface Step {
  text: string;
  /** A variable or a property, as against one of a collection's many members. */
  named: boolean;
}

interface Script {
  url: string;
  /** As a path prints it. */
  file: string;
}

const PRIMITIVES: Record<string, string> = {
  string: "string",
  "concatenated string": "string",
  "sliced string": "string",
  number: "number",
  bigint: "bigint",
  symbol: "symbol",
  regexp: "RegExp",
};

/** The only place where a heap's names become words, so the only one that could disclose data. */
export class StepNamer {
  private readonly heap: HeapSnapshot;
  private readonly scripts = new Map<number, Script | null>();
  private exportNames: Map<number, number> | undefined;

  constructor(
    private readonly walk: Walk,
    private readonly vocabulary: Vocabulary,
  ) {
    this.heap = walk.heap;
  }

  /** Null for the engine's own parts, such as a scope or a Map's table, which a path leaves out. */
  stepTo(node: number): Step | null {
    const kind = this.kindOf(node);
    if (kind === null) return null;
    const parent = this.walk.parent[node]!;
    if (node === this.walk.task) return { text: `the task (${kind})`, named: true };
    if (parent <= 0) return { text: kind === "global" ? "globalThis" : kind, named: true };
    if (this.isCompiledExports(node)) return null;
    // Every export's getter leads to the whole module, so the one that the walk took says nothing.
    const file = this.isCompiledExports(parent) && / in (.+)$/.exec(kind)?.[1];
    if (file) return { text: `[import] (${file})`, named: false };
    const label = this.labelOf(parent, this.walk.parentEdge[node]!, node);
    return label === null ? null : { text: `${label} (${kind})`, named: !label.startsWith("[") };
  }

  /** What an import is in TypeScript that runs as CommonJS. The source has no such variable. */
  private isCompiledExports(node: number): boolean {
    const { heap } = this;
    const edge = this.walk.parentEdge[node]!;
    if (edge < 0 || typeOfEdge(heap, edge) !== "context") return false;
    return (
      heap.strings.startsWith(heap.edgeName[edge]!, "import_") &&
      follow(heap, node, "__esModule") >= 0
    );
  }

  private kindOf(node: number): string | null {
    const type = typeOfNode(this.heap, node);
    if (type === "closure") return this.describeFunction(node);
    if (type !== "object") return PRIMITIVES[type] ?? null;
    const name = nameOfNode(this.heap, node);
    if (name.startsWith("system / ")) return null;
    return this.vocabulary.isClass(name) ? name : "Object";
  }

  private describeFunction(node: number): string {
    const name = nameOfNode(this.heap, node);
    if (name === "native_bind") return "bound function";
    const shared = follow(this.heap, node, "shared");
    if (!this.scripts.has(shared)) this.scripts.set(shared, this.scriptOf(shared));
    const script = this.scripts.get(shared);
    const isKnown = script?.url.startsWith("node:")
      ? this.vocabulary.has(name)
      : this.vocabulary.isTasks(name);
    const title = isKnown ? `function ${name}` : "function";
    if (!script) return title;
    const { url, file } = script;
    const ranOn = this.heap.line[node];
    const line = ranOn && this.vocabulary.lineOf(url, ranOn, this.heap.column[node]!);
    return line ? `${title} at ${file}:${line}` : `${title} in ${file}`;
  }

  private scriptOf(shared: number): Script | null {
    const { heap } = this;
    const script = Math.max(
      follow(heap, shared, "script"),
      follow(heap, shared, "script_or_debug_info"),
    );
    if (script < 0) return null;
    const url = nameOfNode(heap, script).replace("system / Script / ", "");
    if (!SCRIPT_URL.test(url)) return null;
    if (url.startsWith("node:")) return { url, file: url };
    return { url, file: /.*\/node_modules\/(.+)/.exec(filePath(url))?.[1] ?? fileName(url) };
  }

  private labelOf(parent: number, edge: number, node: number): string | null {
    const { heap } = this;
    const edgeType = typeOfEdge(heap, edge);
    const parentType = typeOfNode(heap, parent);
    // Node lets go of every other Blob as soon as JavaScript does.
    if (parentType !== "object" && heap.strings.is(heap.nodeName[parent]!, NATIVE_BLOB))
      return "[object URL]";
    if (parentType === "synthetic" || parentType === "native") return "[held by Node]";
    if (edgeType === "element") return "[index]";
    if (edgeType === "hidden") return "[internal]";
    const name = heap.strings.get(heap.edgeName[edge]!);
    if (edgeType === "context") return this.spell(name);
    if (edgeType === "property") {
      // Node links its timers both ways, which would split one leak between two holders.
      if (name === "_idleNext" || name === "_idlePrev") return "next timer";
      return this.spell(name, parentType === "object" ? nameOfNode(heap, parent) : "Function");
    }
    if (edgeType === "shortcut") return "[bound argument]";
    if (isWeakMapPair(name)) return "[WeakMap value]";
    if (parentType === "array") return "[entry]";
    // The pieces of a string, and the storage under a typed array, are the thing itself.
    if (
      parentType in PRIMITIVES ||
      (name === "buffer" && nameOfNode(heap, node).endsWith("Buffer"))
    )
      return null;
    const exported = parentType === "hidden" ? this.exportName(parent) : undefined;
    return exported === undefined ? "[internal]" : this.spell(heap.strings.get(exported));
  }

  /** `holderClass` is given for a property, and left out for a variable. */
  private spell(name: string, holderClass?: string): string {
    const isSpelled = (word: string): boolean =>
      holderClass === undefined
        ? this.vocabulary.has(word)
        : this.vocabulary.isKey(word, holderClass);
    if (isSpelled(name)) return name;
    const [, prefix, word] = /^(#|get |set |<symbol )(.+?)>?$/.exec(name) ?? [];
    const isKnown = word !== undefined && isSpelled(word.replace(/^#/, ""));
    if (prefix === "<symbol ") return isKnown ? `Symbol(${word})` : "[symbol]";
    return isKnown ? `${prefix}${word}` : "[key]";
  }

  /** An exported variable lives in a nameless cell. Its module's table has the name just before it. */
  private exportName(cell: number): number | undefined {
    const { heap } = this;
    if (!heap.strings.is(heap.nodeName[cell]!, "system / Cell")) return undefined;
    if (!this.exportNames) {
      this.exportNames = new Map();
      const string = heap.nodeTypeNames.indexOf("string");
      const hidden = heap.nodeTypeNames.indexOf("hidden");
      const array = heap.nodeTypeNames.indexOf("array");
      for (let table = 0; table < heap.nodeCount; table++) {
        if (heap.nodeType[table] !== array) continue;
        for (let edge = heap.firstEdge[table]! + 1; edge < heap.firstEdge[table + 1]!; edge++) {
          const key = heap.edgeTarget[edge - 1]!;
          const value = heap.edgeTarget[edge]!;
          if (heap.nodeType[key] === string && heap.nodeType[value] === hidden) {
            this.exportNames.set(value, heap.nodeName[key]!);
          }
        }
      }
    }
    return this.exportNames.get(cell);
  }
}
