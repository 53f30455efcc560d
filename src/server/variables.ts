import {
  getNamedType,
  GraphQLFloat,
  GraphQLInputObjectType,
  type GraphQLSchema,
  type GraphQLType,
  type OperationDefinitionNode,
  typeFromAST,
} from "graphql";
import { quote } from "../base/held.js";
import { LIMITS } from "../base/limits.js";
import { refusal } from "./errors.js";

/** An object with fewer unknown fields is left to graphql, which suggests the right spelling. */
const MANY_UNKNOWN_FIELDS = 3;

/**
 * Spares graphql two inputs that are bound to be refused, and that would cost it seconds:
 * - For each unknown field it writes an error that quotes the whole object, up to fifty times.
 *   Such an object is refused here, in one error.
 * - It checks every item of a list before a resolver can count them. Every list of input objects
 *   or numbers is held past `LIMITS.listItems`, so a longer one is cut to one item over.
 */
export function checkVariables(
  schema: GraphQLSchema,
  operation: OperationDefinitionNode,
  variables: Record<string, unknown>,
): void {
  for (const { variable, type } of operation.variableDefinitions ?? []) {
    checkValue(variable.name.value, variables[variable.name.value], typeFromAST(schema, type));
  }
}

function checkValue(variable: string, value: unknown, wrapped: GraphQLType | undefined): void {
  if (typeof value !== "object" || value === null) return;
  const type = getNamedType(wrapped);
  const isObject = type instanceof GraphQLInputObjectType;
  if (Array.isArray(value) && (isObject || type === GraphQLFloat))
    value.length = Math.min(value.length, LIMITS.listItems + 1);
  if (!isObject) return;
  const fields = type.getFields();
  for (const item of (Array.isArray(value) ? value : [value]) as unknown[]) {
    if (typeof item !== "object" || item === null || Array.isArray(item)) continue;
    const unknownFields: string[] = [];
    for (const key in item) {
      const field = fields[key];
      if (field) checkValue(variable, Reflect.get(item, key), field.type);
      else if (unknownFields.push(quote(key)) === MANY_UNKNOWN_FIELDS) {
        throw refusal(
          400,
          "BAD_USER_INPUT",
          `Variable "$${variable}" has fields that are not defined by type "${type.name}": ${unknownFields.join(", ")}.`,
        );
      }
    }
  }
}
