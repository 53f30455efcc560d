// The file that `duly apply` reads and `duly dump` writes: lists of the API's inputs, in which
// `${NAME}` is a variable. Which fields they have is the schema's business alone.
import {
  assertInputObjectType,
  GraphQLInputObjectType,
  GraphQLNonNull,
  type GraphQLSchema,
  GraphQLString,
} from "graphql";
import { DEFAULT_SCHEMA, dump, Type } from "js-yaml";
import type { FilterInput, GroupInput, ScheduleInput } from "../../client/index.js";

export interface Definitions {
  collections: { name: string; keepHistory?: string | null }[];
  groups: GroupInput[];
  filters: FilterInput[];
  schedules: ScheduleInput[];
}

export type Section = keyof Definitions;

/** The API takes these as the arguments of `saveCollection`, so it has no input type for them. */
const COLLECTION_INPUT = new GraphQLInputObjectType({
  name: "CollectionInput",
  description: "A collection's settings. Its records come from an import.",
  fields: {
    name: { type: new GraphQLNonNull(GraphQLString) },
    keepHistory: {
      type: GraphQLString,
      description: "How long it keeps its history, such as 35d. Left out, it keeps none.",
    },
  },
});

const INPUT_NAMES = { groups: "GroupInput", filters: "FilterInput", schedules: "ScheduleInput" };

/** In the order of saving: a filter names a collection, and a schedule a group and a filter. */
export const SECTIONS: readonly Section[] = ["collections", "groups", "filters", "schedules"];

/** The type of a list's entries. */
export function entryTypeOf(schema: GraphQLSchema, section: Section): GraphQLInputObjectType {
  if (section === "collections") return COLLECTION_INPUT;
  return assertInputObjectType(schema.getType(INPUT_NAMES[section]));
}

/** At the top of the file, these hold an editor's schema and YAML anchors, and are passed over. */
export const IGNORED_KEY = /^(\$schema$|x-)/;

/** As in JSON but for YAML's `1.e-7`, so that a postal code or an account number keeps its leading zero. */
export const NUMBER = /^-?(0|[1-9]\d*)(\.\d+|\.(?=e))?([eE][-+]?\d+)?$/;

/** Quotes whatever text is read as a number, which for js-yaml alone leaves out `1e999`. */
const DUMP_SCHEMA = DEFAULT_SCHEMA.extend({
  implicit: [new Type("!number", { kind: "scalar", resolve: (text: string) => NUMBER.test(text) })],
});

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Stored text must never be able to read the variables of whoever applies it. */
export function escapeVariables(value: unknown): unknown {
  if (typeof value === "string") return value.replaceAll("${", () => "$${");
  if (Array.isArray(value)) return value.map(escapeVariables);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, escapeVariables(each)]),
  );
}

export function toYaml(value: unknown): string {
  return dump(value, { schema: DUMP_SCHEMA, lineWidth: -1, noRefs: true, quotingType: '"' });
}
