// What a client with a cache needs to know of Duly's schema. It imports none of those clients.
import {
  CONNECTION_FIELDS,
  JSON_FIELDS,
  LISTS_WITHOUT_IDS,
  POSSIBLE_TYPES,
  TYPES_WITHOUT_IDS,
} from "./generated/shape.js";

/** The part of Apollo's field policy that is used here. */
interface FieldPolicy {
  keyArgs?(args: Record<string, unknown> | null): string[];
  merge(existing: unknown, incoming: unknown, options: MergeOptions): unknown;
}

interface MergeOptions {
  args: Record<string, unknown> | null;
  mergeObjects(existing: object, incoming: object): object;
}

interface CachedPage {
  nodes?: Item[];
  edges?: Item[];
  pageInfo?: Record<string, unknown>;
}

type Item = { __ref?: string; cursor?: string };

/** `fetchMore` adds to the list. The page size stays in the key, so a short list replaces no long one. */
const joinPages: FieldPolicy = {
  keyArgs: (args) =>
    Object.keys(args ?? {})
      .filter((name) => name !== "after" && name !== "before")
      .sort(),
  merge(existing: CachedPage | undefined, incoming: CachedPage, { args }) {
    const merged = { ...existing, ...incoming };
    const isBefore = args?.before != null;
    if (!existing || (args?.after == null && !isBefore)) return merged;
    const [earlier, later] = isBefore ? [incoming, existing] : [existing, incoming];
    for (const list of ["nodes", "edges"] as const) {
      if (earlier[list] && later[list]) merged[list] = join(earlier[list], later[list]);
    }
    const start = ["hasPreviousPage", "startCursor"];
    const fromEach = Object.keys(incoming.pageInfo ?? {}).map((name) => {
      const { pageInfo } = start.includes(name) ? earlier : later;
      return [name, pageInfo?.[name] ?? incoming.pageInfo?.[name]] as const;
    });
    return incoming.pageInfo ? { ...merged, pageInfo: Object.fromEntries(fromEach) } : merged;
  },
};

/** A page that was fetched twice adds nothing the second time. */
function join(earlier: Item[], later: Item[]): Item[] {
  const keyOf = (item: Item): unknown => item.__ref ?? item.cursor ?? item;
  const known = new Set(earlier.map(keyOf));
  return [...earlier, ...later.filter((item) => !known.has(keyOf(item)))];
}

const mergeByPosition: FieldPolicy = {
  merge: (existing: object[] | null | undefined, incoming: object[] | null, options) =>
    incoming &&
    incoming.map((item, index) =>
      existing?.[index] ? options.mergeObjects(existing[index], item) : item,
    ),
};

/**
 * For Apollo's `InMemoryCache`. Without these, a query for other fields of an object with no id,
 * such as a `definition`, replaces that object, and every list that showed it starts again.
 */
export const typePolicies: Record<string, { merge?: true; fields?: Record<string, FieldPolicy> }> =
  {};
for (const type of TYPES_WITHOUT_IDS) typePolicies[type] = { merge: true };
for (const [fieldsByType, policy] of [
  [CONNECTION_FIELDS, joinPages],
  [LISTS_WITHOUT_IDS, mergeByPosition],
] as const) {
  for (const [type, names] of Object.entries(fieldsByType)) {
    const fields = ((typePolicies[type] ??= {}).fields ??= {});
    for (const name of names) fields[name] = policy;
  }
}

/** For Apollo's `InMemoryCache`: the members of each union and interface. */
export const possibleTypes = POSSIBLE_TYPES;

export type WithoutTypenames<Value> = Value extends readonly (infer Each)[]
  ? WithoutTypenames<Each>[]
  : Value extends object
    ? { -readonly [Key in keyof Value as Exclude<Key, "__typename">]: WithoutTypenames<Value[Key]> }
    : Value;

/**
 * A copy of a `definition` that can be saved again, without the `__typename`s that Apollo and urql
 * add. Your own JSON, such as a payload, stays as it is.
 */
export function toInput<Value>(value: Value): WithoutTypenames<Value> {
  return copyWithoutTypenames(value) as WithoutTypenames<Value>;
}

function copyWithoutTypenames(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyWithoutTypenames);
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  const { __typename, ...fields } = value as Record<string, unknown>;
  // An object that was built by hand has no type, so any field that is JSON somewhere counts.
  const jsonFields =
    typeof __typename === "string" ? JSON_FIELDS[__typename] : Object.values(JSON_FIELDS).flat();
  return Object.fromEntries(
    Object.entries(fields).map(([name, field]) => [
      name,
      jsonFields?.includes(name) ? field : copyWithoutTypenames(field),
    ]),
  );
}
