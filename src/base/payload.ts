// A payload is stored as JSON, which cannot hold every JavaScript value. This finds the values that
// would arrive changed, so that they can be refused.
import { type Held, invalid } from "./held.js";
import { type Json, LIMITS } from "./limits.js";

export type Path = readonly (string | number)[];

export interface Payload {
  /** What the task will get. A Date is ISO text in it, and a BigInt is its digits. */
  json: Json;
  /** The values that are something else in `json` than they were in the caller's hands. */
  changed: { path: Path; value: unknown }[];
}

export function toPayload(given: unknown): Payload {
  const changed: Payload["changed"] = [];
  let isTooDeep = false;

  function convert(value: unknown, path: Path): Json {
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "number" && Number.isFinite(value)) return value;
    // A circular value would never end. What was converted so far already fails the limit on depth.
    isTooDeep ||= path.length > LIMITS.jsonDepth;
    if (isTooDeep) return null;
    if (Array.isArray(value))
      return Array.from(value, (item: unknown, index) => convert(item, [...path, index]));
    if (isPlainData(value)) {
      const fields = Object.entries(value).filter(([, field]) => field !== undefined);
      return Object.fromEntries(
        fields.map(([key, field]) => [key, convert(field, [...path, key])]),
      );
    }
    changed.push({ path, value });
    if (typeof value === "bigint") return String(value);
    return hasToJson(value) ? (JSON.parse(JSON.stringify(value) ?? "null") as Json) : null;
  }

  return { json: convert(given ?? null, []), changed };
}

/** The name of a part of the payload, as a Held's `field`. */
export function fieldAt(path: Path): string {
  return ["payload", ...path].join(".");
}

/** For a payload that no schema reads back. */
export function checkUnchanged({ changed: [first] }: Payload): Held | null {
  return first ? refuseChanged(first) : null;
}

export function refuseChanged({ path, value }: Payload["changed"][number]): Held {
  const field = fieldAt(path);
  return invalid(
    field,
    `${field} is ${describe(value)}, which the task would not get back from JSON. Pass plain data, or give the task a payload schema that reads it back.`,
  );
}

function describe(value: unknown): string {
  if (value === undefined || typeof value === "number") return String(value);
  return `of the type ${(value as object).constructor?.name ?? typeof value}`;
}

function isPlainData(value: unknown): value is object {
  return Object.prototype.toString.call(value) === "[object Object]" && !hasToJson(value);
}

function hasToJson(value: unknown): boolean {
  return typeof (value as { toJSON?: unknown } | undefined)?.toJSON === "function";
}
