// The first step of a save: each input is checked, and compared with what is stored.
import { allowedTasks, type Caller, checkOwnName, sees } from "../../access/caller.js";
import { actionSeenBy, refuseAction } from "../../actions/access.js";
import type { LiveServers } from "../../actions/kind.js";
import { conflict, type Held, invalid, isHeld, quote } from "../../base/held.js";
import type { Session } from "../../db/session.js";
import { type Warning, warning } from "../../base/warning.js";
import { sameCadence } from "../../time/cadences/cadence.js";
import { formatInstant } from "../../time/instant.js";
import { checkCoverEdit } from "../decide/cover.js";
import {
  type Defined,
  defineSchedule,
  sameDefinition,
  sameInputs,
  type ScheduleInput,
} from "../decide/definition.js";
import type { Asked } from "../environment.js";
import { type Definition, NO_INPUTS, type Schedule } from "../model.js";
import { findGroups } from "../store/groups.js";
import { inputsKeyOf, loadInputs } from "../store/inputs.js";
import { noteTenant, refuseEdit } from "./allowed.js";
import { noSuchGroup } from "./groups.js";
import {
  checkInterval,
  checkRoom,
  inOwnGroup,
  ownGroupIsMissing,
  warnOfOwnGroup,
} from "./tenant-limits.js";
import { checkPing } from "./ping.js";

/** A save that is rolled back. It takes these groups, filters and schedules as if they were saved. */
export interface Trial {
  groups: readonly string[];
  filters: readonly string[];
  schedules: readonly string[];
}

export interface SaveInput extends ScheduleInput {
  /** The revision that the stored schedule must have, where 0 stands for none. */
  ifRevision?: number | null;
}

export interface Draft extends Defined {
  name: string;
  stored: Schedule | undefined;
  /** A copy of `stored`, which the save edits. */
  before: Schedule | undefined;
  payloadBefore: string;
  hasNewCadence: boolean;
  hasNewInputs: boolean;
  isUnchanged: boolean;
}

/** Says which of the inputs a Held or a warning is about. */
export type Locate = <Note extends Held | Warning>(index: number, note: Note) => Note;

/** Checks each input against its own among the `existing` schedules. */
export async function draftAll(
  tx: Session,
  environment: Asked,
  asked: readonly SaveInput[],
  existing: readonly Schedule[],
  locate: Locate,
  trial: Trial | undefined,
): Promise<Draft[] | Held> {
  const { caller, clock } = environment;
  const inputs = asked.map((input) => inOwnGroup(caller, input));
  const byName = new Map(existing.map((schedule) => [schedule.name, schedule]));
  const storedInputs = await loadInputs(tx, existing.map(inputsKeyOf));
  const named = [...new Set(inputs.flatMap((input) => input.group ?? []))];
  const groups = await findGroups(tx, named, "keep");
  const groupNames = new Set([...groups.map((group) => group.name), ...(trial?.groups ?? [])]);
  const define = definer(tx, environment);
  const checkFilter = filterChecker(tx, environment, trial);
  const pingSecrets = new Set<string>();
  const drafts = new Map<string, Draft>();
  for (const [index, input] of inputs.entries()) {
    const { name } = input;
    if (drafts.has(name))
      return locate(index, invalid("name", "This name is in the list twice. Keep one."));
    const stored = byName.get(name);
    const defined =
      checkOwnName(caller, "name", name) ??
      checkRevision(input, stored) ??
      refuseAction(caller, input.action ?? null) ??
      (stored && (await refuseEdit(tx, environment, stored, input))) ??
      (await define(input, stored));
    if (isHeld(defined)) return locate(index, defined);
    const { definition } = defined;
    if (stored) keepHistory(stored, defined);
    defined.warnings.push(...warnOfOwnGroup(caller, asked[index] ?? input));
    noteTenant(caller, stored, definition);

    const before = stored ? storedInputs(inputsKeyOf(stored)) : NO_INPUTS;
    const hasNewInputs = !sameInputs(before, defined.inputs);
    const isUnchanged = !!stored && !hasNewInputs && sameDefinition(stored.definition, definition);
    let unfit =
      (stored && checkCoverEdit(stored, definition)) ??
      checkGroup(caller, definition, stored, groupNames) ??
      (await checkFilter(definition));
    if (!isUnchanged)
      unfit ??=
        checkInterval(caller, definition, clock.now()) ??
        (await checkPing(tx, environment, name, defined, pingSecrets));
    if (unfit) return locate(index, unfit);
    drafts.set(name, {
      ...defined,
      name,
      stored,
      before: stored && { ...stored },
      payloadBefore: before.payload,
      hasNewCadence:
        !isUnchanged && !(stored && sameCadence(stored.definition.cadence, definition.cadence)),
      hasNewInputs,
      isUnchanged,
    });
  }
  const noRoom = await checkRoom(tx, caller, inputs.length - existing.length);
  const lastNew = inputs.findLastIndex(({ name }) => !byName.has(name));
  return noRoom ? locate(lastNew, noRoom) : [...drafts.values()];
}

/** Defines the inputs of one save. It reads the other servers' tasks only once this one lacks a task. */
function definer(
  tx: Session,
  { caller, actions, db: { servers } }: Asked,
): (input: ScheduleInput, stored?: Schedule) => Promise<Defined | Held> {
  let live: LiveServers | undefined;
  return async (input, stored) => {
    // A read-only token's trial must not carry a stored secret into what that token can read.
    const previous = stored?.definition.action
      ? actionSeenBy(caller, stored.definition.action)
      : null;
    const define = (): Defined | Held =>
      defineSchedule(input, previous, {
        define: (action) => actions.define(action, previous, live),
      });
    let defined = define();
    if (isHeld(defined) && defined.reason === "NOT_FOUND" && !live) {
      live = { tasks: await servers.tasks(tx), provided: await servers.provided(tx) };
      defined = define();
    }
    if (isHeld(defined) && defined.reason === "NOT_FOUND" && defined.field?.startsWith("action."))
      return { ...defined, choices: allowedTasks(caller, defined.choices) };
    return defined;
  };
}

/** Checks the filters of one save's reports, and asks each question only once. */
function filterChecker(
  tx: Session,
  { caller, snapshots }: Asked,
  trial: Trial | undefined,
): (definition: Definition) => Promise<Held | null> {
  const asked = new Set<string>();
  return async ({ report }) => {
    const filter = report?.snapshotFilter;
    if (!filter || trial?.filters.includes(filter)) return null;
    const needs = { history: report.dataAnchor === "SCHEDULED", measure: report.sendIf?.measure };
    const question = JSON.stringify([filter, needs]);
    if (asked.has(question)) return null;
    asked.add(question);
    return snapshots.checkFilter(tx, caller, filter, needs);
  };
}

/** A tenant may keep a group that it cannot see, since the operator may have put the schedule there. */
function checkGroup(
  caller: Caller,
  { group }: Definition,
  stored: Schedule | undefined,
  existing: ReadonlySet<string>,
): Held | null {
  if (group === null) return null;
  if (group === caller.group) return existing.has(group) ? null : ownGroupIsMissing(group);
  const mayUse = group === stored?.definition.group || sees(caller, group);
  return existing.has(group) && mayUse ? null : noSuchGroup("group", group);
}

function checkRevision({ name, ifRevision }: SaveInput, stored?: Schedule): Held | null {
  if (ifRevision == null || ifRevision === (stored?.revision ?? 0)) return null;
  if (!stored) {
    const message = `There is no schedule called ${quote(name)}, so it may have been deleted since it was read. To create it, give 0.`;
    return conflict("ifRevision", message);
  }
  const found = ifRevision === 0 ? "exists already" : "has changed since it was read";
  return conflict(
    "ifRevision",
    `${quote(name)} ${found}, and is at revision ${stored.revision}. Read it again, and make the change to that.`,
  );
}

/** A save changes neither where a ledger began nor that a person ended it. */
function keepHistory(stored: Schedule, { definition, warnings }: Defined): void {
  const { since } = stored.definition;
  if (definition.since !== null && definition.since !== since) {
    warnings.push(
      warning(
        "SINCE_IGNORED",
        "since",
        `The schedule exists, and its ledger began at ${formatInstant(since ?? stored.createdAt)}. For earlier triggers, use backfillSchedule.`,
      ),
    );
  }
  definition.since = since;
  if (stored.endedAt !== null)
    warnings.push(
      warning(
        "STILL_ENDED",
        null,
        "The schedule was ended, and a save leaves it so. Reopen it with resumeSchedule.",
      ),
    );
}
