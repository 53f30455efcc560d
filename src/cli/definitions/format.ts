// The file that `duly apply` reads and `duly dump` writes: lists of the API's inputs, in which
// `${NAME}` is a variable. Which fields they have is the schema's business alone.
import { dump } from "js-yaml";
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
  return dump(value, { lineWidth: -1, noRefs: true, quotingType: '"' });
}
