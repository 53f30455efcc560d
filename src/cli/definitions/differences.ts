// What differs between two definitions, field by field, without a secret.
import { isDeepStrictEqual } from "node:util";
import { type GraphQLNamedInputType, isInputObjectType } from "graphql";
import { isObject } from "./format.js";
import { asInput, fieldTypeOf, publicPart } from "./inputs.js";

export interface Difference {
  field: string;
  /** Both are left out where the field is secret. Null stands for not set. */
  before?: unknown;
  after?: unknown;
}

/** `isHidden` tells the fields that were filled from a variable, which may be a secret too. */
export function differences(
  before: Record<string, unknown>,
  after: Record<string, unknown>,
  type: GraphQLNamedInputType,
  isHidden: (field: string) => boolean,
  parent = "",
): Difference[] {
  return [...new Set([...Object.keys(after), ...Object.keys(before)])].flatMap((key) => {
    const field = parent + key;
    const fieldType = fieldTypeOf(type, key);
    const [old = null, now = null] = [before[key], after[key]];
    if (!fieldType || isDeepStrictEqual(old, now)) return [];
    if (isInputObjectType(fieldType) && isObject(old) && isObject(now)) {
      return differences(old, now, fieldType, isHidden, `${field}.`);
    }
    const [oldShown = null, shown = null] = [before, after].map((each) =>
      asInput(publicPart(type, each, key), fieldType),
    );
    if (isHidden(field) || isDeepStrictEqual(oldShown, shown)) return { field };
    return { field, before: oldShown, after: shown };
  });
}
