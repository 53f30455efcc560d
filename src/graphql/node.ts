// Relay's `Node`: whatever has an id can be fetched by that id alone. An id's prefix tells its type.
import type { ObjectRef } from "@pothos/core";
import { isStorable } from "../base/limits.js";
import { builder, type SchemaTypes } from "./builder.js";
import type { Context } from "./context.js";

type Find = (id: string, context: Context) => Promise<object | null | undefined>;

const kinds = new Map<string, { typeName: string; find: Find }>();
const typeNames = new WeakMap<object, string>();

const NodeType = builder.interfaceRef<object>("Node").implement({
  description: "Something that `node` can fetch by its id.",
  fields: (t) => ({ id: t.id({ description: "Opaque, and unique across all types." }) }),
  resolveType: (node) => typeNames.get(node),
});

/** Makes a type a `Node`. `find` gets any text that starts with `<prefix>_`, and must match it exactly. */
export function defineNode<Shape extends object>(
  type: ObjectRef<SchemaTypes, Shape>,
  prefix: string,
  find: (id: string, context: Context) => Promise<Shape | null | undefined>,
): void {
  type.addInterfaces([NodeType]);
  kinds.set(prefix, { typeName: type.name, find });
}

builder.queryField("node", (t) =>
  t.field({
    type: NodeType,
    nullable: true,
    description: "Null if nothing has that id.",
    args: { id: t.arg.id({ required: true }) },
    resolve: async (_, { id }, context) => {
      const kind = kinds.get(id.split("_", 1)[0] ?? "");
      const node = isStorable(id) ? await kind?.find(id, context) : null;
      if (kind && node) typeNames.set(node, kind.typeName);
      return node;
    },
  }),
);
