import {
  getNamedType,
  GraphQLInputObjectType,
  type GraphQLSchema,
  type GraphQLType,
  type OperationDefinitionNode,
  typeFromAST,
} from "graphql";
import { quote } from "../base/held.js";
import { refusal } from "./errors.js";

/** An object with fewer unknown fields is left to graphql, which suggests the right spelling. */
const MANY_UNKNOWN_FIELDS = 3;

/**
 * Refuses an object with many unknown fields in one error. For each such field graphql would write
 * an error that quotes the whole object, up to fifty times, which can take seconds.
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
  if (!(type instanceof GraphQLInputObjectType)) return;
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
