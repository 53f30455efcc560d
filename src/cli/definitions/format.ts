// The file that `duly apply` reads and `duly dump` writes: lists of the API's inputs, in which
// `${NAME}` is a variable. Which fields they have is the schema's business alone.
import { DEFAULT_SCHEMA, dump, Type } from "js-yaml";
import type { FilterInput, GroupInput, ScheduleInput } from "../../client/index.js";

export interface Definitions {
  groups: GroupInput[];
  filters: FilterInput[];
  schedules: ScheduleInput[];
}

export type Section = keyof Definitions;

/** Each list's GraphQL input, in the order of saving: a schedule may name a group and a filter. */
export const INPUT_NAMES = {
  groups: "GroupInput",
  filters: "FilterInput",
  schedules: "ScheduleInput",
} as const satisfies Record<Section, string>;

export const SECTIONS = Object.keys(INPUT_NAMES) as Section[];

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
