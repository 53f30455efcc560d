// Spares graphql two kinds of variable that are bound to be refused, and would cost it seconds.
import {
  getNamedType,
  getNullableType,
  type GraphQLSchema,
  type GraphQLType,
  isInputObjectType,
  isListType,
  type OperationDefinitionNode,
  typeFromAST,
} from "graphql";
import { quote } from "../base/held.js";
import { LIMITS } from "../base/limits.js";
import type { Context } from "../graphql/context.js";
import { refusal } from "./errors.js";

/** An object with fewer unknown fields is left to graphql, which suggests the right spelling. */
const MANY_UNKNOWN_FIELDS = 3;

/**
 * - For each unknown field graphql writes an error that quotes the whole object, up to fifty times.
 *   An object with many is refused here, in one error.
 * - A list that no field could take is moved to `longLists`, which holds the fields that use it.
 */
export function checkVariables(
  schema: GraphQLSchema,
  operation: OperationDefinitionNode,
  variables: Record<string, unknown>,
  longLists: Context["longLists"],
): void {
  function check(
    variable: string,
    path: string,
    owner: object,
    key: string,
    wrapped: GraphQLType | undefined,
  ): void {
    const value: unknown = Reflect.get(owner, key);
    if (typeof value !== "object" || value === null) return;
    const items: unknown[] = Array.isArray(value) ? value : [value];
    if (items.length > LIMITS.listItems && isListType(getNullableType(wrapped))) {
      longLists.set(variable, path);
      Reflect.set(owner, key, []);
      return;
    }
    const type = getNamedType(wrapped);
    if (!isInputObjectType(type)) return;
    const fields = type.getFields();
    for (const item of items) {
      if (typeof item !== "object" || item === null || Array.isArray(item)) continue;
      const unknownFields: string[] = [];
      for (const name in item) {
        const field = fields[name];
        if (field) check(variable, `${path}.${name}`, item, name, field.type);
        else if (unknownFields.push(quote(name)) === MANY_UNKNOWN_FIELDS) {
          throw refusal(
            400,
            "BAD_USER_INPUT",
            `Variable "$${variable}" has fields that are not defined by type "${type.name}": ${unknownFields.join(", ")}.`,
          );
        }
      }
    }
  }

  for (const { variable, type } of operation.variableDefinitions ?? []) {
    check(variable.name.value, "", variables, variable.name.value, typeFromAST(schema, type));
  }
}
