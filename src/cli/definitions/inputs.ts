// Walks a value beside its GraphQL input type, so that a field which the API gains needs no line here.
import {
  assertInputObjectType,
  getNamedType,
  type GraphQLInputObjectType,
  type GraphQLNamedInputType,
  isInputObjectType,
} from "graphql";
import { schema } from "../../graphql/schema.js";
import { INPUT_NAMES, isObject, type Section } from "./format.js";

/** The fields that a dump leaves out and a difference does not show. A save without them keeps them. */
const SECRETS = new Set(["WebhookInput.secret", "WebhookInput.headers", "CommandInput.env"]);

export function inputTypeOf(section: Section): GraphQLInputObjectType {
  return assertInputObjectType(schema.getType(INPUT_NAMES[section]));
}

/** Undefined inside a JSON value, and for a field that the type lacks. */
export function fieldTypeOf(
  type: GraphQLNamedInputType | undefined,
  key: string,
): GraphQLNamedInputType | undefined {
  const field = isInputObjectType(type) ? type.getFields()[key] : undefined;
  return field && getNamedType(field.type);
}

/** What may be shown of one field: nothing, a secret URL's origin, or all of it. */
export function publicPart(type: GraphQLNamedInputType, parent: object, key: string): unknown {
  const value = (parent as Record<string, unknown>)[key];
  if (SECRETS.has(`${type.name}.${key}`)) return undefined;
  const isSecretUrl = key === "url" && "secretUrl" in parent && parent.secretUrl === true;
  return isSecretUrl ? new URL(value as string).origin : value;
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
