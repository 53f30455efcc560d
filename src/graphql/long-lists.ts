import {
  GraphQLError,
  getNamedType,
  type GraphQLResolveInfo,
  type GraphQLSchema,
  isObjectType,
  isUnionType,
  Kind,
  type ValueNode,
} from "graphql";
import type { Held } from "../base/held.js";
import { checkCount, LIMITS } from "../base/limits.js";
import type { Context } from "./context.js";

/**
 * Holds every field that is given a variable in `Context.longLists`, without running it. graphql
 * checks each item of a list before a resolver can count them, which takes seconds for a million,
 * so such a list is left out of the variables, and no resolver may see what remains.
 */
export function holdLongLists(schema: GraphQLSchema): GraphQLSchema {
  const types = Object.values(schema.getTypeMap())
    .filter(isObjectType)
    .filter(({ name }) => !name.startsWith("__"));
  for (const field of types.flatMap((type) => Object.values(type.getFields()))) {
    const { resolve } = field;
    if (!resolve || field.args.length === 0) continue;
    field.resolve = (parent, args, context: Context, info) =>
      (context.longLists.size > 0 && heldFor(info, context)) ||
      resolve(parent, args, context, info);
  }
  return schema;
}

function heldFor({ fieldNodes, returnType }: GraphQLResolveInfo, context: Context): Held | null {
  const pathsIn = (value: ValueNode, path: string): string[] => {
    if (value.kind === Kind.LIST) return value.values.flatMap((item) => pathsIn(item, path));
    if (value.kind === Kind.OBJECT) {
      return value.fields.flatMap((field) => pathsIn(field.value, `${path}.${field.name.value}`));
    }
    const inner =
      value.kind === Kind.VARIABLE ? context.longLists.get(value.name.value) : undefined;
    return inner === undefined ? [] : [path + inner];
  };
  const [path] =
    fieldNodes[0]?.arguments?.flatMap(({ name, value }) => pathsIn(value, name.value)) ?? [];
  const held = path ? checkCount(path.replace(/^input\./, ""), Infinity, LIMITS.listItems) : null;
  const type = getNamedType(returnType);
  if (!held || (isUnionType(type) && type.getTypes().some(({ name }) => name === "Held")))
    return held;
  throw new GraphQLError(held.message, { extensions: { code: "BAD_USER_INPUT" } });
}
