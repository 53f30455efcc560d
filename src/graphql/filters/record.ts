import { type GraphQLResolveInfo, Kind, type SelectionNode } from "graphql";
import { firstItems } from "../../records/read/reader.js";
import { type StoredRecord, formatRecordTime } from "../../records/record.js";
import type { Position, SortedRecord, View } from "../../records/read/view.js";
import { VersionsRemoved } from "../../records/read/version-loader.js";
import { FIRST_INSTANT, LAST_INSTANT, isInstant } from "../../time/instant.js";
import type { Window } from "../../time/windows/window.js";
import { checkTimeZone } from "../../time/zone.js";
import { builder } from "../builder.js";
import {
  type Connection,
  type PageArgs,
  badPaging,
  connect,
  connectionType,
  readCursor,
} from "../connection.js";
import type { Context } from "../context.js";

/** A record in a reply. Its data is parsed, or null if the request does not ask for it. */
export interface ShownRecord extends Omit<StoredRecord, "data"> {
  data: unknown;
}

export type Show = <Stored extends StoredRecord>(
  record: Stored,
) => Omit<Stored, "data"> & ShownRecord;

/**
 * Data is counted into the reply, or dropped, as each slice is read. Many pages of large records
 * would otherwise fill the memory before the first of them reached the reply's limit.
 */
export function showFor(context: Context, { fieldNodes, fragments }: GraphQLResolveInfo): Show {
  const asksForData = (node: SelectionNode): boolean => {
    if (node.kind === Kind.FIELD && node.name.value === "data") return true;
    const inner = node.kind === Kind.FRAGMENT_SPREAD ? fragments[node.name.value] : node;
    return inner?.selectionSet?.selections.some(asksForData) ?? false;
  };
  const isAsked = fieldNodes.some(asksForData);
  return (record) => ({ ...record, data: isAsked ? context.readJson(record.data) : null });
}

export const DataRecordType = builder.objectRef<ShownRecord>("DataRecord").implement({
  description:
    "It has no `id`, so that a client's cache never merges a frozen record with the live one.",
  fields: (t) => ({
    key: t.exposeString("key"),
    time: t.string({
      description: "An instant in UTC, or a plain date.",
      resolve: formatRecordTime,
    }),
    data: t.field({ type: "JSON", resolve: ({ data }) => data }),
  }),
});

export const DataRecordConnection = connectionType("DataRecord", DataRecordType, {
  totalCount: true,
});

/** Where a list of records comes from. */
export interface Source {
  /** Goes into its cursors. */
  name: string;
  view: View;
  /** The window moves from one request to the next, so each cursor carries the one it began in. */
  isLive: boolean;
}

export interface Listing<Item, Node> {
  scan(view: View, after: Position | null, wanted: number): AsyncIterable<Item[]>;
  show: (item: Item) => Node;
  count(view: View): Promise<number> | number;
}

export const SAME_VERSION =
  "Give it with every page, and they all show the records as the first did, whatever is written meanwhile. Those stay readable for at least a minute after a write.";

type RecordPageArgs = PageArgs & { sameVersion?: boolean | null };

const POSITION = ["number", "string"] as const;
const WINDOW = ["number", "number", "number", "string"] as const;

export function connectRecords<Item, Node extends Position>(
  context: Context,
  args: RecordPageArgs,
  { name, view: given, isLive }: Source,
  listing: Listing<Item, Node>,
): Connection<Node> {
  // A cursor has the position, then any window and revision that later pages must keep to.
  const kinds = [
    ...POSITION,
    ...(isLive ? WINDOW : []),
    ...(args.sameVersion ? (["number"] as const) : []),
  ] as const;
  let view = given;
  if (args.after != null) {
    const [, , ...kept] = readCursor(args.after, name, kinds);
    if (isLive) view = { ...view, window: windowIn(kept) };
    // A later revision would show an import that has not finished.
    if (args.sameVersion)
      view = { ...view, revision: Math.min(Number(kept.at(-1)), given.revision) };
  }
  const { window, revision } = view;
  const carried = [
    ...(isLive && window ? [window.anchor, window.from, window.to, window.timeZone] : []),
    ...(args.sameVersion ? [revision] : []),
  ];
  let count: Promise<number> | number | undefined;
  return connect(args, {
    name,
    key: kinds,
    keyOf: ({ at, key }: Node) => [at, key, ...carried] as [number, string],
    count: () => (count ??= listing.count(view)),
    fetch: ({ after, limit }) => {
      const position = after && {
        at: Math.min(Math.max(after[0], FIRST_INSTANT), LAST_INSTANT),
        key: after[1],
      };
      const read = (): Promise<Node[]> =>
        firstItems(listing.scan(view, position, limit), limit, listing.show).catch(explainRemoved);
      // The reader joins these into one query. Here they only count towards the reply's limit.
      return context.loadLists(`records:${limit}`, read, limit, (reads) =>
        Promise.all(reads.map((each) => each())),
      );
    },
  });
}

/** `count` is that of the source, which a cursor with another window or revision does not use. */
export function connectView(
  context: Context,
  args: RecordPageArgs,
  info: GraphQLResolveInfo,
  source: Source,
  count: () => Promise<number> | number,
): Connection<ShownRecord & Position> {
  const { reader } = context.services.records;
  return connectRecords<SortedRecord, ShownRecord & Position>(context, args, source, {
    show: showFor(context, info),
    scan: (view, after, wanted) => reader.scan(view, after, wanted),
    count: (view) => (view === source.view ? count() : reader.count(view)),
  });
}

function explainRemoved(error: unknown): never {
  throw error instanceof VersionsRemoved ? badPaging(error.message) : error;
}

function windowIn(carried: (string | number)[]): Window {
  const [anchor, from, to, timeZone] = carried as [number, number, number, string];
  if ([anchor, from, to].every(isInstant) && checkTimeZone("after", timeZone) === timeZone) {
    return { anchor, from, to, timeZone };
  }
  throw badPaging("`after` carries no real window. Pass an `endCursor` from an earlier page.");
}
