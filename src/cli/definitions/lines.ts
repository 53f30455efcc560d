// Finds the line of a field in a YAML file, for a refusal to name.
import { load, type Schema } from "js-yaml";

interface Node {
  /** Counted from 1. */
  line: number;
  value?: unknown;
  /** A list's items, or a mapping's keys and values by turns. */
  children: Node[];
}

/** The line of the field at a dotted path, or of the nearest one that holds it. */
export function lineOf(text: string, schema: Schema, path: string | null): number {
  const { root, childrenOf } = parseNodes(text, schema);
  let [value, line] = [root, 1];
  for (const key of path?.split(".") ?? []) {
    const children = childrenOf.get(value) ?? [];
    const start = Array.isArray(value)
      ? children[Number(key)]
      : children.find((child, index) => index % 2 === 0 && String(child.value) === key);
    if (!start) break;
    [value, line] = [(value as Record<string, unknown>)[key], start.line];
  }
  return line;
}

/** The parser tells positions only to a listener, which is slow, so the file is read again here. */
function parseNodes(
  text: string,
  schema: Schema,
): { root: unknown; childrenOf: Map<unknown, Node[]> } {
  const childrenOf = new Map<unknown, Node[]>();
  const open: Node[] = [];
  const root = load(text, {
    schema,
    listener(event, { line, result }) {
      if (event === "open") return void open.push({ line: line + 1, children: [] });
      const node = { ...open.pop()!, value: result as unknown };
      open.at(-1)?.children.push(node);
      // An alias, or a node around a single one, gives a value that was met before.
      if (typeof result === "object" && !childrenOf.has(result))
        childrenOf.set(result, node.children);
    },
  });
  return { root, childrenOf };
}
