import type { InputFieldRef, ObjectRef } from "@pothos/core";
import { GraphQLError, type GraphQLResolveInfo, Kind, type SelectionNode } from "graphql";
import { grouped, isStorable, LIMITS } from "../base/limits.js";
import type { PageRequest } from "../base/page.js";
import { builder, type SchemaTypes } from "./builder.js";
import type { Context } from "./context.js";

type KeyKinds = readonly ("number" | "string")[];
type KeyOf<Kinds extends KeyKinds> = {
  -readonly [Index in keyof Kinds]: Kinds[Index] extends "number" ? number : string;
};

interface Page<Node> {
  nodes: Node[];
  hasNextPage: boolean;
  hasPreviousPage: boolean;
}

/** Nothing is read until a field asks for it. */
export interface Connection<Node> {
  page(): Promise<Page<Node>>;
  cursorOf(node: Node): string;
  count(): Promise<number> | number;
}

export interface PageArgs {
  first?: number | null;
  after?: string | null;
  last?: number | null;
  before?: string | null;
}

export interface List<Node, Kinds extends KeyKinds> {
  /** Goes into each cursor, so that one from another list is refused. */
  name: string;
  /** The parts of the sort key. */
  key: Kinds;
  keyOf(node: Node): KeyOf<Kinds>;
  /** Up to `limit` nodes, which is one more than the page shows. */
  fetch(request: PageRequest<KeyOf<Kinds>>): Promise<Node[]>;
  count?(): Promise<number> | number;
}

export function pageArgs(t: {
  arg: PothosSchemaTypes.RootFieldBuilder<SchemaTypes, unknown>["arg"];
}): {
  first: InputFieldRef<SchemaTypes, number | null | undefined>;
  after: InputFieldRef<SchemaTypes, string | null | undefined>;
} {
  return {
    first: t.arg.int({ description: "The page size: 100 by default, 1,000 at most." }),
    after: t.arg.string({ description: "A cursor from an earlier page of the same list." }),
  } as unknown as ReturnType<typeof pageArgs>;
}

/** For a list that can be read from its end too. Its `fetch` must heed `backwards`. */
export function twoWayPageArgs(t: Parameters<typeof pageArgs>[0]): ReturnType<typeof pageArgs> & {
  last: ReturnType<typeof pageArgs>["first"];
  before: ReturnType<typeof pageArgs>["after"];
} {
  return {
    ...pageArgs(t),
    last: t.arg.int({
      description: "The page size, counted from the end. Not with `first` or `after`.",
    }),
    before: t.arg.string({ description: "A cursor from a later page of the same list." }),
  } as unknown as ReturnType<typeof twoWayPageArgs>;
}

export function badPaging(message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code: "BAD_PAGING" } });
}

export function readCursor<const Kinds extends KeyKinds>(
  cursor: string,
  list: string,
  kinds: Kinds,
  backwards = false,
): KeyOf<Kinds> {
  let parts: unknown;
  try {
    parts = JSON.parse(Buffer.from(cursor, "base64url").toString());
  } catch {
    parts = null;
  }
  const fits = (part: unknown, index: number): boolean =>
    kinds[index] === "number"
      ? Number.isSafeInteger(part)
      : typeof part === "string" && isStorable(part);
  if (
    Array.isArray(parts) &&
    parts.shift() === list &&
    parts.length === kinds.length &&
    parts.every(fits)
  ) {
    return parts as KeyOf<Kinds>;
  }
  throw badPaging(
    backwards
      ? "`before` is not a cursor of this list. Pass a `startCursor` from a later page."
      : "`after` is not a cursor of this list. Pass an `endCursor` from an earlier page.",
  );
}

export function connect<Node, const Kinds extends KeyKinds>(
  args: PageArgs,
  list: List<Node, Kinds>,
): Connection<Node> {
  const backwards = args.last != null || args.before != null;
  if (backwards && (args.first != null || args.after != null)) {
    throw badPaging(
      "Page with `first` and `after`, or with `last` and `before`, but not with both.",
    );
  }
  const size = args.first ?? args.last ?? LIMITS.defaultPage;
  if (size < 0 || size > LIMITS.page) {
    throw badPaging(
      `\`${backwards ? "last" : "first"}\` must be between 0 and the page limit of ${grouped(LIMITS.page)}.`,
    );
  }
  const cursor = args.after ?? args.before;
  const after = cursor == null ? null : readCursor(cursor, list.name, list.key, backwards);
  const fetchPage = async (): Promise<Page<Node>> => {
    const found = await list.fetch({ limit: size + 1, after, backwards });
    const nodes = found.slice(0, size);
    const [hasMore, hasCursor] = [found.length > size, after !== null];
    return backwards
      ? { nodes: nodes.reverse(), hasPreviousPage: hasMore, hasNextPage: hasCursor }
      : { nodes, hasPreviousPage: hasCursor, hasNextPage: hasMore };
  };
  let page: Promise<Page<Node>> | undefined;
  return {
    page: () => (page ??= fetchPage()),
    cursorOf: (node) =>
      Buffer.from(JSON.stringify([list.name, ...list.keyOf(node)])).toString("base64url"),
    count: () => {
      if (!list.count) throw new Error(`The list ${list.name} has no count.`);
      return list.count();
    },
  };
}

const PageInfoType = builder
  .objectRef<Omit<Page<unknown>, "nodes"> & Record<"startCursor" | "endCursor", string | null>>(
    "PageInfo",
  )
  .implement({
    fields: (t) => ({
      hasNextPage: t.exposeBoolean("hasNextPage", { description: "With `before`, always true." }),
      hasPreviousPage: t.exposeBoolean("hasPreviousPage", {
        description: "With `after`, always true.",
      }),
      startCursor: t.exposeString("startCursor", {
        nullable: true,
        description: "Pass it as `before` for the previous page, where the list takes one.",
      }),
      endCursor: t.exposeString("endCursor", {
        nullable: true,
        description: "Pass it as `after` for the next page.",
      }),
    }),
  });

/** Reads a page, and counts it into the reply before its fields are resolved. */
async function countedNodes<Node>(
  connection: Connection<Node>,
  context: Context,
  info: GraphQLResolveInfo,
): Promise<Node[]> {
  context.countRows(0);
  const { nodes } = await connection.page();
  context.countRows(nodes.length, countFields(info.fieldNodes, info));
  await context.giveWay();
  return nodes;
}

/** With the fields inside them, and with fragments written out. */
function countFields(selections: readonly SelectionNode[], info: GraphQLResolveInfo): number {
  return selections.reduce((count, node) => {
    const inner = node.kind === Kind.FRAGMENT_SPREAD ? info.fragments[node.name.value] : node;
    const own = node.kind === Kind.FIELD ? 1 : 0;
    return count + own + countFields(inner?.selectionSet?.selections ?? [], info);
  }, 0);
}

/** Defines `<name>Connection` and `<name>Edge`. */
export function connectionType<Node>(
  name: string,
  nodeType: ObjectRef<SchemaTypes, Node>,
  { totalCount }: { totalCount: boolean },
): ObjectRef<SchemaTypes, Connection<Node>> {
  const node = nodeType as ObjectRef<SchemaTypes, unknown>;
  const EdgeType = builder.objectRef<{ node: unknown; cursor: string }>(`${name}Edge`).implement({
    fields: (t) => ({
      cursor: t.exposeString("cursor"),
      node: t.field({ type: node, resolve: (edge) => edge.node }),
    }),
  });
  return builder.objectRef<Connection<Node>>(`${name}Connection`).implement({
    fields: (t) => ({
      nodes: t.field({
        type: [node],
        resolve: (connection, _, context, info) => countedNodes(connection, context, info),
      }),
      edges: t.field({
        type: [EdgeType],
        resolve: async (connection, _, context, info) =>
          (await countedNodes(connection, context, info)).map((each) => ({
            node: each,
            cursor: connection.cursorOf(each),
          })),
      }),
      pageInfo: t.field({
        type: PageInfoType,
        resolve: async (connection) => {
          const { nodes, ...ends } = await connection.page();
          const cursorOf = (each: Node | undefined): string | null =>
            each === undefined ? null : connection.cursorOf(each);
          return { ...ends, startCursor: cursorOf(nodes[0]), endCursor: cursorOf(nodes.at(-1)) };
        },
      }),
      ...(totalCount && {
        totalCount: t.field({
          type: "SafeInt",
          description: "Of the whole list, not of this page.",
          resolve: (connection) => connection.count(),
        }),
      }),
    }),
  });
}
