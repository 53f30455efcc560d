// A declaration is the schedules and groups that an application's code gives to `createDuly`.
import { createHash } from "node:crypto";
import { SetupError } from "../../base/errors.js";
import { isHeld, quote } from "../../base/held.js";
import { checkName, grouped, jsonText, LIMITS } from "../../base/limits.js";
import { type Payload, toPayload } from "../../base/payload.js";
import type { GroupInput, ScheduleInput } from "../../client/index.js";
import type { AppDefinition, DeclaredSchedule } from "./types.js";

export const DEFAULT_APP = "default";

export interface Declaration {
  app: string;
  /** The same in every process that declares the same, in whatever order. It also covers `app`. */
  digest: string;
  groups: GroupInput[];
  /** Null where the option is left out, which ends nothing. */
  schedules: ScheduleInput[] | null;
  /** By schedule, as each was given. `schedules` has them as JSON. */
  payloads: Map<string, Payload>;
}

/** Null if the options declare nothing. The fields are checked later, by the API. */
export function readDeclaration(options: AppDefinition): Declaration | null {
  const { app = DEFAULT_APP } = options;
  if (typeof app !== "string" || checkName("app", app))
    throw new SetupError(`app must be a name of 1 to ${LIMITS.nameCharacters} characters.`);
  if (options.schedules === undefined && options.groups === undefined) return null;

  const groups = entriesOf("groups", options.groups).map(([name, group]) => ({ ...group, name }));
  const payloads = new Map<string, Payload>();
  const inputs = entriesOf("schedules", options.schedules).map(([name, schedule]) => {
    const payload = toPayload(schedule.payload);
    const text = jsonText("payload", payload.json);
    if (isHeld(text)) throw new SetupError(`In ${quote(name)}: ${text.message}`);
    payloads.set(name, payload);
    return { ...toInput(name, schedule), payload: payload.json };
  });
  const schedules = options.schedules === undefined ? null : inputs;
  return { app, digest: digestOf({ app, groups, schedules }), groups, schedules, payloads };
}

export function digestOf(value: unknown): string {
  const inKeyOrder = (_: string, part: unknown): unknown =>
    isObject(part) ? Object.fromEntries(sortedEntries(part)) : part;
  return createHash("sha256").update(JSON.stringify(value, inKeyOrder)).digest("hex");
}

function toInput(
  name: string,
  { task, action, cadence, ...fields }: DeclaredSchedule,
): ScheduleInput {
  if (task !== undefined && action != null)
    throw new SetupError(
      `In ${quote(name)}: task is short for action: { task }. Keep one of them.`,
    );
  return {
    ...fields,
    name,
    cadence: cadence ?? { onDemand: true },
    action: task === undefined ? action : { task },
  };
}

function entriesOf<Entry>(option: string, byName: Record<string, Entry> = {}): [string, Entry][] {
  if (!isObject(byName) || !Object.values(byName).every(isObject))
    throw new SetupError(`${option} must be an object with an object for each name.`);
  const entries = sortedEntries(byName);
  if (entries.length <= LIMITS.schedulesPerSave) return entries;
  throw new SetupError(
    `${option} is over the limit of ${grouped(LIMITS.schedulesPerSave)}. Save more with the client.`,
  );
}

function sortedEntries<Entry>(object: Record<string, Entry>): [string, Entry][] {
  return Object.entries(object).sort(([left], [right]) => (left < right ? -1 : 1));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
