// Walks a value beside its GraphQL input type, so that a field which the API gains needs no line here.
import {
  assertInputObjectType,
  getNamedType,
  type GraphQLInputObjectType,
  type GraphQLNamedInputType,
  isInputObjectType,
} from "graphql";
import { ACTION_KINDS, type AnyKind, KIND_NAMES } from "../../actions/kinds.js";
import { schema } from "../../graphql/schema.js";
import { entryTypeOf, isObject, type Section } from "./format.js";

export function inputTypeOf(section: Section): GraphQLInputObjectType {
  return entryTypeOf(schema, section);
}

/** Undefined inside a JSON value, and for a field that the type lacks. */
export function fieldTypeOf(
  type: GraphQLNamedInputType | undefined,
  key: string,
): GraphQLNamedInputType | undefined {
  const field = isInputObjectType(type) ? type.getFields()[key] : undefined;
  return field && getNamedType(field.type);
}

/** What a dump or a difference may show of one field. For an action's secret, that is usually nothing. */
export function publicPart(type: GraphQLNamedInputType, parent: object, key: string): unknown {
  const actionInput = assertInputObjectType(schema.getType("ActionInput"));
  const name = KIND_NAMES.find((each) => fieldTypeOf(actionInput, each) === type);
  const secrets = name && (ACTION_KINDS[name] as AnyKind).secrets?.(parent);
  return ({ ...parent, ...secrets } as Record<string, unknown>)[key];
}

/** A definition that was read, as an input: without nulls, secrets, or what only the output has. */
export function asInput(value: unknown, type: GraphQLNamedInputType): unknown {
  if (!isInputObjectType(type)) return value;
  if (Array.isArray(value)) return value.map((item) => asInput(item, type));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.keys(value).flatMap((key) => {
      const [fieldType, shown] = [fieldTypeOf(type, key), publicPart(type, value, key)];
      // In JSON, null is a value, which a condition may compare with.
      const isSet = shown != null || (shown === null && fieldType?.name === "JSON");
      return fieldType && isSet ? [[key, asInput(shown, fieldType)]] : [];
    }),
  );
}
