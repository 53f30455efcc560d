// The first step of a save: each input is checked, and compared with what is stored.
import { allowedTasks, checkOwnName, sees } from "../../access/caller.js";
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
import { NO_INPUTS, type Schedule } from "../model.js";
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
  const groups = await findGroups(
    tx,
    [...new Set(inputs.flatMap((input) => input.group ?? []))],
    "keep",
  );
  const groupNames = new Set([...groups.map((group) => group.name), ...(trial?.groups ?? [])]);
  const pingSecrets = new Set<string>();
  const checkedFilters = new Set<string>();
  const drafts = new Map<string, Draft>();
  // They are read only once this server is found to lack a task.
  let live: LiveServers | undefined;
  for (const [index, input] of inputs.entries()) {
    const { name } = input;
    if (drafts.has(name))
      return locate(index, invalid("name", "This name is in the list twice. Keep one."));
    const stored = byName.get(name);
    const refusal =
      checkOwnName(caller, "name", name) ??
      checkRevision(input, stored) ??
      refuseAction(caller, input.action ?? null) ??
      (stored && (await refuseEdit(tx, environment, stored, input)));
    if (refusal) return locate(index, refusal);
    // A read-only token's trial must not carry a stored secret into what that token can read.
    const previous = stored?.definition.action
      ? actionSeenBy(caller, stored.definition.action)
      : null;
    const define = (): Defined | Held =>
      defineSchedule(input, previous, {
        define: (action) => environment.actions.define(action, previous, live),
      });
    let defined = define();
    if (isHeld(defined) && defined.reason === "NOT_FOUND" && !live) {
      const { servers } = environment.db;
      live = { tasks: await servers.tasks(tx), provided: await servers.provided(tx) };
      defined = define();
    }
    if (isHeld(defined)) {
      const listsTasks = defined.reason === "NOT_FOUND" && defined.field?.startsWith("action.");
      const choices = listsTasks ? allowedTasks(caller, defined.choices) : defined.choices;
      return locate(index, { ...defined, choices });
    }
    const isCovered = stored && checkCoverEdit(stored, defined.definition);
    if (isCovered) return locate(index, isCovered);
    if (stored) keepHistory(stored, defined);
    defined.warnings.push(...warnOfOwnGroup(caller, asked[index] ?? input));
    noteTenant(caller, stored, defined.definition);
    const { group } = defined.definition;
    const isKept = group === stored?.definition.group;
    if (group !== null && group === caller.group) {
      if (!groupNames.has(group)) return locate(index, ownGroupIsMissing(group));
    } else if (group !== null && !(groupNames.has(group) && (isKept || sees(caller, group))))
      return locate(index, noSuchGroup("group", group));
    const { report } = defined.definition;
    const filter = report?.snapshotFilter;
    const needs = { history: report?.dataAnchor === "SCHEDULED", measure: report?.sendIf?.measure };
    const check = JSON.stringify([filter, needs]);
    if (filter && !trial?.filters.includes(filter) && !checkedFilters.has(check)) {
      const unfit = await environment.snapshots.checkFilter(tx, caller, filter, needs);
      if (unfit) return locate(index, unfit);
      checkedFilters.add(check);
    }
    const inputsBefore = stored ? storedInputs(inputsKeyOf(stored)) : NO_INPUTS;
    const hasNewInputs = !sameInputs(inputsBefore, defined.inputs);
    const isUnchanged =
      stored !== undefined &&
      !hasNewInputs &&
      sameDefinition(stored.definition, defined.definition);
    const isTooOften = !isUnchanged && checkInterval(caller, defined.definition, clock.now());
    if (isTooOften) return locate(index, isTooOften);
    const unfit = !isUnchanged && (await checkPing(tx, environment, name, defined, pingSecrets));
    if (unfit) return locate(index, unfit);
    const hasNewCadence =
      !isUnchanged &&
      !(stored && sameCadence(stored.definition.cadence, defined.definition.cadence));
    drafts.set(name, {
      ...defined,
      name,
      stored,
      before: stored && { ...stored },
      payloadBefore: inputsBefore.payload,
      hasNewCadence,
      hasNewInputs,
      isUnchanged,
    });
  }
  const noRoom = await checkRoom(tx, caller, inputs.length - existing.length);
  const lastNew = inputs.findLastIndex(({ name }) => !byName.has(name));
  return noRoom ? locate(lastNew, noRoom) : [...drafts.values()];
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
