// Checks what a new token, or a grant from the host's own sign-in, is to allow.
import { type Held, invalid, isHeld, missing, quote } from "../base/held.js";
import { checkCount, checkName } from "../base/limits.js";
import { parseInstant } from "../time/instant.js";
import type { Access, Caller, Scope } from "./caller.js";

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
}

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
    if (input.tasks == null && input.webhookOrigins == null)
      return { access, prefix, tasks: null, webhookOrigins: null, expiresAt };
    return missing(
      "prefix",
      "Only a token with a prefix has tasks and webhookOrigins, since one without can make itself another token. Give a prefix, or leave them out.",
    );
  }
  if (prefix.trim() === "")
    return invalid("prefix", "An empty prefix would match every name. Give one, or leave it out.");
  const tasks = readList("tasks", input.tasks, (field, name) => checkName(field, name) ?? name);
  if (isHeld(tasks)) return tasks;
  const webhookOrigins = readList("webhookOrigins", input.webhookOrigins, readOrigin);
  if (isHeld(webhookOrigins)) return webhookOrigins;
  return checkName("prefix", prefix) ?? { access, prefix, tasks, webhookOrigins, expiresAt };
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
