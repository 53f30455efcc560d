// Checks what a new token, or a grant from the host's own sign-in, is to allow.
import { type Held, invalid, isHeld, missing, outOfRange, quote } from "../base/held.js";
import { checkCount, checkName } from "../base/limits.js";
import { parseDuration } from "../time/duration.js";
import { parseInstant } from "../time/instant.js";
import { type Access, type Caller, NO_LIMITS, type Scope, type TenantLimits } from "./caller.js";

const MOST_ALLOWED = 100;
const ORIGIN_CHARACTERS = 300;

interface ScopeInput {
  access: Access;
  /** Limits it to the schedules, groups, filters and collections whose names start so. */
  prefix?: string | null;
  /** With a prefix, the tasks and commands that it may name. By default none. */
  tasks?: readonly string[] | null;
  /** With a prefix, the origins that its webhooks may call. By default none. */
  webhookOrigins?: readonly string[] | null;
  /** With a prefix, the group that is set on every schedule that it saves. */
  group?: string | null;
  /** With a prefix, the most schedules that there may be under it. */
  maxSchedules?: number | null;
  /** With a prefix, the least time between two triggers of a schedule, such as `5m`. */
  minInterval?: string | null;
}

const NEED_A_PREFIX = ["tasks", "webhookOrigins", "group", "maxSchedules", "minInterval"] as const;

export interface TokenInput extends ScopeInput {
  name: string;
  expiresAt?: number | null;
}

/** What a signed-in user of the host may do. */
export interface Grant extends ScopeInput {
  /** Who it is, for the record of changes. */
  actor: string;
  /** When the sign-in ends, and with it this request's subscription. */
  expiresAt?: Date | string | null;
}

export type Authorize = (
  request: Request,
) => Grant | null | undefined | Promise<Grant | null | undefined>;

export function defineScope(input: Omit<TokenInput, "name">): Scope | Held {
  const { access, prefix = null, expiresAt = null } = input;
  if (prefix === null) {
    const given = NEED_A_PREFIX.filter((field) => input[field] != null);
    if (given.length === 0)
      return { access, prefix, tasks: null, webhookOrigins: null, ...NO_LIMITS, expiresAt };
    return missing(
      "prefix",
      `Only a token with a prefix has ${given.join(" and ")}, since one without can make itself another token. Give a prefix.`,
    );
  }
  if (prefix.trim() === "")
    return invalid("prefix", "An empty prefix would match every name. Give one, or leave it out.");
  const tasks = readList("tasks", input.tasks, (field, name) => checkName(field, name) ?? name);
  if (isHeld(tasks)) return tasks;
  const webhookOrigins = readList("webhookOrigins", input.webhookOrigins, readOrigin);
  if (isHeld(webhookOrigins)) return webhookOrigins;
  const limits = checkName("prefix", prefix) ?? readLimits(input);
  return isHeld(limits) ? limits : { access, prefix, tasks, webhookOrigins, ...limits, expiresAt };
}

function readLimits(input: ScopeInput): TenantLimits | Held {
  const { group = null, maxSchedules = null, minInterval = null } = input;
  const badGroup = group === null ? null : checkName("group", group);
  if (badGroup) return badGroup;
  if (maxSchedules !== null && maxSchedules < 0)
    return outOfRange("maxSchedules", "maxSchedules is below 0. For no limit, leave it out.");
  const interval = minInterval === null ? null : parseDuration("minInterval", minInterval);
  return isHeld(interval) ? interval : { group, maxSchedules, minInterval };
}

function readList(
  field: string,
  given: readonly string[] | null | undefined,
  read: (field: string, item: string) => string | Held,
): string[] | Held {
  const tooMany = checkCount(field, given?.length ?? 0, MOST_ALLOWED);
  if (tooMany) return tooMany;
  const items = (given ?? []).map((item, index) => read(`${field}.${index}`, item));
  return items.find(isHeld) ?? [...new Set(items as string[])];
}

/** No message repeats it, since a whole URL may hold a secret. */
function readOrigin(field: string, text: string): string | Held {
  const url = text.length <= ORIGIN_CHARACTERS && URL.canParse(text) ? new URL(text) : null;
  if (url && /^https?:\/\/[^*]+$/.test(url.origin) && url.href === `${url.origin}/`)
    return url.origin;
  return invalid(
    field,
    "Write an origin like https://hooks.example.com, with no path and no wildcard.",
  );
}

const isText = (value: unknown): boolean => typeof value === "string";
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const FITS: Record<keyof Grant, (value: unknown) => boolean> = {
  actor: isText,
  access: (value) => value === "FULL" || value === "READ_ONLY",
  prefix: (value) => value == null || isText(value),
  tasks: (value) => value == null || isTexts(value),
  webhookOrigins: (value) => value == null || isTexts(value),
  group: (value) => value == null || isText(value),
  maxSchedules: (value) => value == null || (Number.isInteger(value) && Number(value) < 2 ** 31),
  minInterval: (value) => value == null || isText(value),
  expiresAt: (value) => value == null || instantOf(value) !== null,
};

function instantOf(value: unknown): number | null {
  if (typeof value === "string") return parseInstant(value);
  return value instanceof Date && !Number.isNaN(+value) ? +value : null;
}

/** Throws for a grant that is wrong, since a misspelt or unset `prefix` would quietly allow everything. */
export function callerOfGrant(grant: Grant): Caller {
  const fields = Object.keys(FITS) as (keyof Grant)[];
  const wrong =
    Object.keys(grant).find((field) => !Object.hasOwn(FITS, field)) ??
    fields.find((field) => !FITS[field](grant[field]));
  if (wrong !== undefined) {
    throw new Error(
      `authorize returned a grant whose ${quote(wrong)} is unknown, missing or of the wrong type. A grant has: ${fields.join(", ")}.`,
    );
  }
  if ("prefix" in grant && grant.prefix === undefined)
    throw new Error(
      "authorize returned a grant whose prefix is undefined. For all names, give null.",
    );
  const expiresAt = instantOf(grant.expiresAt);
  const scope = checkName("actor", grant.actor) ?? defineScope({ ...grant, expiresAt });
  if (isHeld(scope)) throw new Error(`authorize returned a wrong grant. ${scope.message}`);
  return { ...scope, actor: grant.actor };
}
