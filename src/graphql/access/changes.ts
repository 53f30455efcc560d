import { type ChangeRow, SUBJECT_KINDS } from "../../access/tables.js";
import { builder } from "../builder.js";
import { connect, connectionType, pageArgs } from "../connection.js";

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
      resolve: ({ before }, _, { readJson }) => readJson(before ?? "null"),
    }),
    after: t.field({
      type: "JSON",
      nullable: true,
      description: "The same fields afterwards. Null where it was deleted.",
      resolve: ({ after }, _, { readJson }) => readJson(after ?? "null"),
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
    resolve: (_, args, { services, caller, work }) =>
      connect(args, {
        name: "changes",
        key: ["number", "string"],
        keyOf: ({ at, id }: ChangeRow): [number, string] => [at, id],
        fetch: (page) => work(() => services.changes.list(caller, args, page)),
      }),
  }),
);
