import type { ChangeQuery } from "../../access/changes.js";
import { type ChangeRow, SUBJECT_KINDS } from "../../access/tables.js";
import type { PageRequest } from "../../base/page.js";
import { builder } from "../builder.js";
import { connect, connectionType, pageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { StoredJson } from "../stored-json.js";
import { LARGE_VALUES_PER_READ, readLargeValues } from "../turns.js";

const SubjectKindType = builder.enumType("SubjectKind", {
  description: "What a change was made to.",
  values: SUBJECT_KINDS,
});

const ChangeType = builder.objectRef<ChangeRow>("Change").implement({
  description:
    "What one mutation did to one schedule, group, filter, collection or token. It holds no secret and no record's data.",
  fields: (t) => ({
    at: t.expose("at", { type: "DateTime" }),
    actor: t.exposeString("actor", { description: "The token's name, or the grant's actor." }),
    operation: t.exposeString("operation", { description: "The mutation's name." }),
    kind: t.expose("kind", { type: SubjectKindType }),
    subject: t.exposeString("subject", { description: "The name of what it changed." }),
    before: t.field({
      type: "JSON",
      nullable: true,
      description: "The fields that changed, as they were. Null where it was created.",
      resolve: ({ before }) => before && new StoredJson(before),
    }),
    after: t.field({
      type: "JSON",
      nullable: true,
      description: "The same fields afterwards. Null where it was deleted.",
      resolve: ({ after }) => after && new StoredJson(after),
    }),
  }),
});

const ChangeConnection = connectionType("Change", ChangeType, { totalCount: false });

builder.queryField("changes", (t) =>
  t.field({
    type: ChangeConnection,
    description: "The record of changes, newest first. It outlasts what was deleted.",
    args: {
      subject: t.arg.string({ description: "Only those of this name." }),
      kind: t.arg({ type: SubjectKindType, description: "Two kinds may share a name." }),
      ...pageArgs(t),
    },
    resolve: (_, args, context) =>
      connect(args, {
        name: "changes",
        key: ["number", "string"],
        keyOf: ({ at, id }: ChangeRow): [number, string] => [at, id],
        fetch: (page) => context.work(() => readChanges(context, args, page)),
      }),
  }),
);

/** A change may hold two payloads, so a page is read and counted in parts. */
async function readChanges(
  { services, caller, countBytes }: Context,
  query: ChangeQuery,
  page: PageRequest<[number, string]>,
): Promise<ChangeRow[]> {
  const changes: ChangeRow[] = [];
  for (let hasMore = true; hasMore && changes.length < page.limit;) {
    const last = changes.at(-1);
    const after: typeof page.after = last ? [last.at, last.id] : page.after;
    const limit = Math.min(LARGE_VALUES_PER_READ, page.limit - changes.length);
    hasMore = await readLargeValues(async () => {
      const part = await services.changes.list(caller, query, { after, limit });
      for (const change of part) countBytes(Buffer.byteLength(`${change.before}${change.after}`));
      changes.push(...part);
      return part.length === limit;
    });
  }
  return changes;
}
