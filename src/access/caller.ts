// Who asks, and what they may see and do. Each feature's entry takes a caller and applies these
// rules, so no resolver has to. A prefix keeps data apart, and a tenant's limits cap its load.
import { type Held, invalid, quote } from "../base/held.js";

export type Access = "FULL" | "READ_ONLY";

/** What a token with a prefix may ask of the scheduler. Null stands for no limit. */
export interface TenantLimits {
  /** It is set on every schedule that the token saves. */
  readonly group: string | null;
  /** The most schedules under its prefix. */
  readonly maxSchedules: number | null;
  /** The least time between two triggers of a schedule, as it was written. */
  readonly minInterval: string | null;
}

export const NO_LIMITS: TenantLimits = { group: null, maxSchedules: null, minInterval: null };

/** What a token allows. */
export interface Scope extends TenantLimits {
  readonly access: Access;
  /** Only names that start with it exist for the caller. Null for all. */
  readonly prefix: string | null;
  /** The tasks and commands that it may name. Null, for all, exactly where `prefix` is. */
  readonly tasks: readonly string[] | null;
  /** Likewise for the origins that its webhooks may call. */
  readonly webhookOrigins: readonly string[] | null;
  readonly expiresAt: number | null;
}

export interface Caller extends Scope {
  /** Its name in the record of changes. */
  readonly actor: string;
  /** Only a stored token has one. */
  readonly tokenId?: string;
}

/** A mutation, and who asked for it. */
export interface Author {
  readonly caller: Caller;
  readonly operation: string;
  /** Its entries in the record of changes so far, by subject. */
  readonly entries: Map<string, { at: number; id: string }>;
}

function unscoped(actor: string, access: Access = "FULL"): Caller {
  const everything = { prefix: null, tasks: null, webhookOrigins: null, ...NO_LIMITS };
  return { actor, access, ...everything, expiresAt: null };
}

/** The callers that need no stored token. No stored one may have their names. */
export const BUILT_IN = {
  token: unscoped("DULY_TOKEN"),
  readToken: unscoped("DULY_READ_TOKEN", "READ_ONLY"),
  anonymous: unscoped("anonymous"),
  local: unscoped("local"),
};

/** The host program, or a command that opens the database itself. */
export const TRUSTED = BUILT_IN.local;

/** The caller may not ask for this at all, whatever is stored. */
export class Forbidden extends Error {
  override readonly name = "Forbidden";
}

/** What every mutation begins with. */
export function authorOf(caller: Caller, operation: string): Author {
  if (caller.access !== "FULL") throw new Forbidden(`${operation} needs a full token.`);
  return { caller, operation, entries: new Map() };
}

/** The same for a mutation that concerns the whole server. */
export function operatorOf(caller: Caller, operation: string): Author {
  if (caller.prefix !== null) throw new Forbidden(`${operation} needs a token with no prefix.`);
  return authorOf(caller, operation);
}

export function sees({ prefix }: Caller, name: string): boolean {
  return prefix === null || name.startsWith(prefix);
}

/** What was found, or null if it does not exist for the caller. */
export function ifSeen<Found extends { name: string }>(
  caller: Caller,
  found: Found | null | undefined,
): Found | null {
  return found && sees(caller, found.name) ? found : null;
}

/** No name holds a NUL. The lists of schedules and events find nothing under such a prefix. */
const NO_NAME = "\0";

/** The prefix of the names that have the asked one and that the caller sees. */
export function narrow(caller: Caller, asked?: string | null): string {
  const [own, wanted] = [caller.prefix ?? "", asked ?? ""];
  if (wanted.startsWith(own)) return wanted;
  return own.startsWith(wanted) ? own : NO_NAME;
}

/** For a name that is being saved. The answer is the same whether or not it is taken. */
export function checkOwnName(caller: Caller, field: string, name: string): Held | null {
  if (sees(caller, name)) return null;
  return invalid(
    field,
    `${quote(name)} is outside this token's prefix. Start the name with ${quote(caller.prefix ?? "")}.`,
  );
}

/** Those of the server's tasks or commands that the caller may name. */
export function allowedTasks({ tasks }: Caller, names: readonly string[]): readonly string[] {
  return tasks === null ? names : names.filter((name) => tasks.includes(name));
}
