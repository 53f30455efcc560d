// Makes the stored schedules and groups match a declaration. It goes through the typed client, so a
// declaration is checked exactly as a request is. Every step can be repeated after a crash.
import { TRUSTED } from "../../access/caller.js";
import { SetupError } from "../../base/errors.js";
import { isHeld, quote } from "../../base/held.js";
import { type Client, ClientError, type ScheduleInput } from "../../client/index.js";
import type { Session } from "../../db/session.js";
import { defineGroup } from "../../scheduler/decide/group.js";
import { NO_LONGER_DECLARED } from "../../scheduler/decide/jobs.js";
import { findSchedules } from "../../scheduler/store/schedules.js";
import type { Services } from "../services.js";
import type { Declaration } from "./declaration.js";
import { disown, findDeclarations, findOwners } from "./store.js";

export interface Plan {
  save: ScheduleInput[];
  reopen: string[];
  end: string[];
  /** The schedules whose state, such as a pause, allows no such edit now. */
  waiting: string[];
}

/** Changes nothing. Throws a SetupError for a declaration that cannot be saved. */
export async function planDeclaration(
  services: Services,
  client: Client,
  declaration: Declaration,
): Promise<Plan> {
  const { app, groups, schedules, payloads } = declaration;
  for (const group of groups) stopIfHeld(defineGroup(group), group.name);
  if (schedules === null) return { save: [], reopen: [], end: [], waiting: [] };

  // The API gets JSON, in which it cannot see that a Date or a BigInt has become text.
  for (const { name, action } of schedules) {
    const payload = payloads.get(name);
    if (payload?.changed.length)
      stopIfHeld(await services.tasks.checkPayload(action?.task ?? "", payload), name);
  }
  const owners = await findOwners(services.db.read);
  await refuseOthers(services, declaration, owners);
  const end = undeclared(owners, app, schedules);

  const save = [...schedules];
  const waiting: string[] = [];
  for (;;) {
    const checked = await client
      .checkSchedules({ inputs: save, groups: groups.map(({ name }) => name) })
      .catch((error: unknown) => explain(error, save));
    if (checked.__typename === "SchedulesCheck") {
      logWarnings(services, app, save, checked.warnings);
      const reopen = checked.ended.filter(({ note }) => note === NO_LONGER_DECLARED);
      return { save, reopen: reopen.map(({ name }) => name), end, waiting };
    }
    const index = /^inputs\.(\d+)/.exec(checked.field ?? "")?.[1];
    // No resume will allow another `coverFrom`.
    const mayPass = checked.reason === "CONFLICT" && !checked.field?.endsWith(".coverFrom");
    if (!mayPass || index === undefined) throw refusal(checked);
    waiting.push(...save.splice(Number(index), 1).map(({ name }) => name));
    services.log.error(
      { app, reason: checked.message },
      "A declared edit waits until the schedule's state allows it",
    );
  }
}

export async function carryOut(
  { db, schedules }: Services,
  client: Client,
  { groups }: Declaration,
  plan: Plan,
): Promise<void> {
  for (const input of groups) {
    const saved = await client
      .saveGroup({ input })
      .catch((error: unknown) => explain(error, [input]));
    stopIfHeld(saved, input.name);
  }
  stopIfHeld(await client.saveSchedules({ inputs: plan.save }));
  for (const name of plan.reopen)
    stopIfHeld(await client.resumeSchedule({ name, mode: "FUTURE_ONLY" }), name);
  for (const name of plan.end) {
    const [stored] = await schedules.schedulesByName(TRUSTED, [name]);
    // What a person has ended keeps their note, so that no declaration reopens it.
    if (stored?.endedAt === null)
      stopIfHeld(
        await client.endSchedule({ name, cancelPending: false, note: NO_LONGER_DECLARED }),
        name,
      );
    await db.write((tx) => disown(tx, name));
  }
}

/** The schedules that this declaration would end. */
export async function findLacking(
  session: Session,
  { app, schedules }: Declaration,
): Promise<string[]> {
  if (schedules === null) return [];
  const names = undeclared(await findOwners(session), app, schedules);
  const stored = await findSchedules(session, { names });
  return stored.flatMap(({ name, endedAt }) => (endedAt === null ? name : [])).sort();
}

function undeclared(
  owners: ReadonlyMap<string, string>,
  app: string,
  schedules: readonly ScheduleInput[],
): string[] {
  const declared = new Set(schedules.map(({ name }) => name));
  return [...owners.keys()].filter((name) => owners.get(name) === app && !declared.has(name));
}

/**
 * Adds only the on-demand schedules that are missing, so that their jobs can be enqueued. A new one
 * with triggers may be a rename, which must not fire beside its old self.
 */
export async function leaveToWorker(
  services: Services,
  client: Client,
  declaration: Declaration,
): Promise<void> {
  const { db, log } = services;
  const { app } = declaration;
  const onDemand = declaration.schedules?.filter(({ cadence }) => cadence.onDemand) ?? [];
  const stored = await findSchedules(db.read, { names: onDemand.map(({ name }) => name) });
  const schedules = onDemand.filter(({ name }) => stored.every((each) => each.name !== name));
  if (schedules.length > 0) {
    const groups = [];
    for (const group of declaration.groups)
      if (!(await services.schedules.group(TRUSTED, group.name))) groups.push(group);
    const part = { ...declaration, schedules, groups };
    const plan = await planDeclaration(services, client, part);
    await carryOut(services, client, part, { ...plan, end: [] });
  }
  // Beside a worker that declares, this is a script or the first step of a deploy.
  const hasWorker = (await db.servers.live(db.read)).some(({ runs, declares }) => runs && declares);
  log[hasWorker ? "warn" : "error"](
    { app, lacks: await findLacking(db.read, declaration) },
    "This process has run: false and lacks some of its app's schedules, so it ends and edits none. To put its schedules in force, start a worker that declares them, or end the others by hand",
  );
}

/**
 * Nobody reads the reply to a declaration, and the default logger writes only errors. So what leaves
 * work undone is logged as one.
 */
function logWarnings(
  { log }: Services,
  app: string,
  schedules: readonly ScheduleInput[],
  warnings: readonly { code: string; message: string }[],
): void {
  for (const { code, message } of warnings)
    log[["NO_ACTION", "WINDOW_GAP"].includes(code) ? "error" : "warn"]({ app, code }, message);
  // The API warns NO_ACTION only beside a payload. In code, a forgotten task is likely without one too.
  for (const { name, action, payload, snapshotFilter } of schedules) {
    if (action != null || payload != null || snapshotFilter != null) continue;
    log.error(
      { app, code: "NO_ACTION" },
      `In ${quote(name)}: The schedule has no task, so its events succeed with nothing run. Add one, unless a subscriber does the work.`,
    );
  }
}

/** Two running applications would each undo the other's saves. One that is gone gives its schedules up. */
async function refuseOthers(
  { db }: Services,
  { app, digest, schedules }: Declaration,
  owners: ReadonlyMap<string, string>,
): Promise<void> {
  const held = (await db.servers.live(db.read)).flatMap(({ declares }) => declares ?? []);
  const running = await findDeclarations(db.read, [digest, ...held]);
  for (const { name } of schedules ?? []) {
    const owner = owners.get(name) ?? app;
    if (owner === app || !running.some((other) => other.app === owner)) continue;
    throw new SetupError(
      `The running app ${quote(owner)} declares the schedule ${quote(name)} too. Rename it, or take it out of that app first.`,
    );
  }
}

function stopIfHeld(result: unknown, name?: string): void {
  if (isHeld(result)) throw refusal(result, name);
}

function refusal(held: { message: string; choices: readonly string[] }, name?: string): SetupError {
  const place = name === undefined ? "" : `In ${quote(name)}: `;
  const choices = held.choices.length > 0 ? ` Choices: ${held.choices.join(", ")}.` : "";
  return new SetupError(place + held.message + choices, { cause: held });
}

/** GraphQL names a misspelt field by its place in the list, and quotes the input, secrets included. */
function explain(error: unknown, inputs: readonly { name: string }[]): never {
  if (!(error instanceof ClientError) || error.code !== "BAD_USER_INPUT") throw error;
  const [, index = "0", path = "", reason = error.message] =
    /(?: at "inputs?(?:\[(\d+)\])?([^"]*)")?; ([^;]*)$/.exec(error.message) ?? [];
  throw new SetupError(`In ${quote(inputs[Number(index)]?.name ?? "")}${path}: ${reason}`);
}
