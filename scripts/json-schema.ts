// The JSON Schema of the file that `duly apply` reads, made from the API's input types.
import {
  type GraphQLInputType,
  type GraphQLNamedInputType,
  type GraphQLSchema,
  isEnumType,
  isInputObjectType,
  isListType,
  isNonNullType,
  isRequiredInputField,
} from "graphql";
import { entryTypeOf, IGNORED_KEY, SECTIONS } from "../src/cli/definitions/format.js";

/** Any field may be filled from a variable. */
const VARIABLE = { type: "string", pattern: String.raw`\$\{\w+\}` };

const SCALARS: Record<string, object> = {
  String: { type: "string" },
  ID: { type: "string" },
  DateTime: { type: "string" },
  Int: { anyOf: [{ type: "integer" }, VARIABLE] },
  SafeInt: { anyOf: [{ type: "integer" }, VARIABLE] },
  Float: { anyOf: [{ type: "number" }, VARIABLE] },
  Boolean: { anyOf: [{ type: "boolean" }, VARIABLE] },
  JSON: {},
};

export function jsonSchemaOf(schema: GraphQLSchema): object {
  const definitions: Record<string, object> = {};

  function nullable(type: GraphQLInputType): object {
    return isNonNullType(type)
      ? present(type.ofType)
      : { anyOf: [present(type), { type: "null" }] };
  }

  function present(type: GraphQLInputType): object {
    if (isNonNullType(type)) return present(type.ofType);
    if (isListType(type)) return { type: "array", items: nullable(type.ofType) };
    if (!(type.name in definitions)) {
      // An input may refer to itself.
      definitions[type.name] = {};
      definitions[type.name] = { description: type.description, ...define(type) };
    }
    return { $ref: `#/definitions/${type.name}` };
  }

  function define(type: GraphQLNamedInputType): object {
    if (isEnumType(type))
      return { anyOf: [{ enum: type.getValues().map(({ name }) => name) }, VARIABLE] };
    if (!isInputObjectType(type)) {
      const scalar = SCALARS[type.name];
      if (scalar) return { ...scalar, description: undefined };
      throw new Error(`Say in scripts/json-schema.ts how a file writes a ${type.name}.`);
    }
    const fields = Object.values(type.getFields());
    return {
      type: "object",
      properties: Object.fromEntries(
        fields.map(({ name, description, type: own }) => [name, { description, ...nullable(own) }]),
      ),
      required: fields.filter(isRequiredInputField).map(({ name }) => name),
      additionalProperties: false,
    };
  }

  const lists = SECTIONS.map((section) => [
    section,
    { type: "array", items: present(entryTypeOf(schema, section)) },
  ]);
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Collections, groups, filters and schedules for duly apply",
    type: "object",
    properties: Object.fromEntries(lists),
    patternProperties: { [IGNORED_KEY.source]: {} },
    additionalProperties: false,
    definitions,
  };
}
