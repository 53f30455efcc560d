import type { Collection } from "../../records/api.js";
import { builder } from "../builder.js";
import { connect, connectionType, pageArgs } from "../connection.js";
import { DeletionResult, orHeld } from "../held.js";
import { defineNode } from "../node.js";
import { DataRecordConnection, SAME_VERSION, connectView } from "./record.js";

const CollectionType = builder.objectRef<Collection>("Collection").implement({
  description: "Dated records, one for each key.",
  fields: (t) => ({
    id: t.exposeID("id"),
    name: t.exposeString("name"),
    count: t.expose("count", { type: "SafeInt" }),
    changedAt: t.expose("changedAt", {
      type: "DateTime",
      description: "When a record was last added, changed or deleted.",
    }),
    writtenAt: t.expose("writtenAt", {
      type: "DateTime",
      description: "The last write, even one that found every record unchanged.",
    }),
    fields: t.stringList({
      description:
        "The dotted paths that its records have, as first seen, up to 1,000. `0` stands for any item of a list.",
      resolve: async ({ collectionId }, _, context) => {
        const { records } = context.services;
        return (await context.load("fields", collectionId, (ids) => records.fieldsOf(ids))).names;
      },
    }),
    keepHistory: t.exposeString("keepHistory", {
      nullable: true,
      description: "How far back `dataAt` can read it, from the moment this was set.",
    }),
    records: t.field({
      type: DataRecordConnection,
      description: "By time, then key. A plain date sorts as its start in UTC.",
      args: { ...pageArgs(t), sameVersion: t.arg.boolean({ description: SAME_VERSION }) },
      resolve: (view, args, context, info) =>
        connectView(context, args, info, { name: view.id, view, isLive: false }, () => view.count),
    }),
  }),
});

const CollectionConnection = connectionType("Collection", CollectionType, { totalCount: false });

builder.queryFields((t) => ({
  collection: t.field({
    type: CollectionType,
    nullable: true,
    description: "The collection of that name.",
    args: { name: t.arg.string({ required: true }) },
    resolve: (_, { name }, { services, caller }) => services.records.collection(caller, name),
  }),
  collections: t.field({
    type: CollectionConnection,
    description: "By name.",
    args: pageArgs(t),
    resolve: (_, args, { services, caller }) =>
      connect(args, {
        name: "collections",
        key: ["string"],
        keyOf: ({ name }: Collection) => [name],
        fetch: (page) => services.records.collections(caller, page),
      }),
  }),
}));

const CollectionResult = orHeld("CollectionResult", CollectionType);

builder.mutationField("saveCollection", (t) =>
  t.field({
    type: CollectionResult,
    description: "Sets how long it keeps its history, and creates it if it is new.",
    args: {
      name: t.arg.string({ required: true }),
      keepHistory: t.arg.string({
        description:
          "A duration such as `35d`. Null ends the history. Left out, it stays as it is.",
      }),
    },
    resolve: (_, { name, keepHistory }, { services, caller }) =>
      services.records.saveCollection(caller, name, keepHistory),
  }),
);

builder.mutationField("deleteCollection", (t) =>
  t.field({
    type: DeletionResult,
    description: "Held while a filter or a snapshot needs it.",
    args: { name: t.arg.string({ required: true }) },
    resolve: (_, { name }, { services, caller }) => services.records.deleteCollection(caller, name),
  }),
);

defineNode(CollectionType, "col", (id, { services, caller }) =>
  services.records.collectionById(caller, id),
);
