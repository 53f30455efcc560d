import {
  conflict,
  type Held,
  invalid,
  isHeld,
  notFound,
  outOfRange,
  quote,
  within,
} from "../../base/held.js";
import { checkCount, grouped, LIMITS } from "../../base/limits.js";
import type { Warning } from "../../base/warning.js";
import { sameCadence } from "../../time/cadences/cadence.js";
import { formatInstant } from "../../time/instant.js";
import {
  type Defined,
  defineSchedule,
  sameDefinition,
  sameInputs,
  type ScheduleInput,
} from "../decide/definition.js";
import { expiryMs } from "../decide/retry.js";
import { undecidedCount } from "../decide/settle.js";
import { targetOf } from "../decide/slots.js";
import { warningsOf } from "../decide/warnings.js";
import { type Environment, TOPIC } from "../environment.js";
import { usesSomethingNew } from "../first-release.js";
import { SCHEDULE_TRANSITIONS } from "../lifecycle.js";
import { type Definition, type EventInputs, NO_INPUTS, type Schedule } from "../model.js";
import { changeExpiry } from "../store/endings.js";
import { findGroups } from "../store/groups.js";
import { type InputsKey, insertInputs, loadInputs } from "../store/inputs.js";
import {
  insertSchedules,
  lockLastId,
  lockSchedules,
  updateDefinitions,
} from "../store/schedules.js";
import { type Change, moveCursor, transact } from "./change.js";
import { noSuchGroup } from "./groups.js";
import { momentOf, settle } from "./settle.js";

export interface ScheduleChanges {
  added: number;
  changed: number;
  unchanged: number;
  warnings: Warning[];
}

interface Saved extends Omit<ScheduleChanges, "warnings"> {
  schedules: Schedule[];
}

interface Draft extends Defined {
  name: string;
  stored: Schedule | undefined;
  hasNewInputs: boolean;
  isUnchanged: boolean;
}

/** Says which of the inputs a Held or a warning is about. */
type Locate = <Note extends Held | Warning>(index: number, note: Note) => Note;

export async function saveSchedule(
  environment: Environment,
  input: ScheduleInput,
): Promise<Schedule | Held> {
  const saved = await transact(environment, (change) => save(change, [input], (_, held) => held));
  return isHeld(saved) ? saved : (saved.schedules[0] as Schedule);
}

export async function saveSchedules(
  environment: Environment,
  inputs: readonly ScheduleInput[],
): Promise<ScheduleChanges | Held> {
  const locate: Locate = (index, note) => ({
    ...within(`inputs.${index}`, note),
    message: `In ${quote(inputs[index]?.name ?? "")}: ${note.message}`,
  });
  const saved =
    checkCount("inputs", inputs.length, LIMITS.schedulesPerSave) ??
    (await transact(environment, (change) => save(change, inputs, locate)));
  if (isHeld(saved)) return saved;
  const warnings = saved.schedules.flatMap((schedule, index) =>
    warningsOf(schedule, environment).map((warning) => locate(index, warning)),
  );
  return { ...saved, warnings };
}

async function save(
  change: Change,
  inputs: readonly ScheduleInput[],
  locate: Locate,
): Promise<Saved | Held> {
  const { tx, environment } = change;
  let lastId = await lockLastId(tx);
  const drafts = await draftAll(change, inputs, locate);
  if (isHeld(drafts)) return drafts;

  const moment = momentOf(environment);
  await settle(
    change,
    drafts.flatMap((draft) => (draft.isUnchanged ? [] : (draft.stored ?? []))),
    moment,
  );
  const added: Schedule[] = [];
  const edited: Schedule[] = [];
  const revisions: (InputsKey & EventInputs)[] = [];
  const schedules: Schedule[] = [];
  for (const [
    index,
    { name, definition, inputs: eventInputs, stored, warnings, hasNewInputs, isUnchanged },
  ] of drafts.entries()) {
    const schedule = stored ?? newSchedule(++lastId, name, definition, moment.now);
    schedules.push(schedule);
    schedule.saveWarnings = warnings;
    if (isUnchanged) continue;
    const hasNewCadence = !stored || !sameCadence(stored.definition.cadence, definition.cadence);
    const refusal = hasNewCadence ? checkNewCadence(schedule, definition, moment.now) : null;
    if (refusal) return locate(index, refusal);
    if (stored)
      await changeExpiry(tx, stored.id, expiryMs(stored.definition), expiryMs(definition));
    schedule.definition = definition;
    schedule.target = targetOf(definition, environment.actions);
    schedule.requirement =
      definition.action && environment.actions.requirementOf(definition.action);
    schedule.usesNew ||= usesSomethingNew(definition);
    if (hasNewCadence) moveCursor(schedule, moment.now);
    if (hasNewInputs)
      revisions.push({ schedule_id: schedule.id, revision: ++schedule.revision, ...eventInputs });
    // Another overlap policy or task may let a pending event start.
    if (stored) change.offerWork(schedule, moment.now);
    (stored ? edited : added).push(schedule);
    change.announceSchedule(name);
    change.wake(TOPIC.plan);
  }
  await insertSchedules(tx, added);
  await updateDefinitions(tx, edited);
  await insertInputs(tx, revisions);
  return {
    added: added.length,
    changed: edited.length,
    unchanged: drafts.length - added.length - edited.length,
    schedules,
  };
}

/** Locks the stored schedules, and checks each input against its own. */
async function draftAll(
  { tx, environment }: Change,
  inputs: readonly ScheduleInput[],
  locate: Locate,
): Promise<Draft[] | Held> {
  const existing = await lockSchedules(tx, { names: inputs.map((input) => input.name) });
  const byName = new Map(existing.map((schedule) => [schedule.name, schedule]));
  const inputsKey = ({ id, revision }: Schedule): InputsKey => ({ schedule_id: id, revision });
  const storedInputs = await loadInputs(tx, existing.map(inputsKey));
  const groups = await findGroups(tx, [...new Set(inputs.flatMap((input) => input.group ?? []))]);
  const groupNames = new Set(groups.map((group) => group.name));
  const heldFilters = new Set<string>();
  const drafts = new Map<string, Draft>();
  for (const [index, input] of inputs.entries()) {
    const { name } = input;
    if (drafts.has(name))
      return locate(index, invalid("name", "This name is in the list twice. Keep one."));
    const stored = byName.get(name);
    const refusal = stored && environment.reader.refusal(stored);
    if (refusal) return locate(index, refusal);
    const defined = defineSchedule(input, stored?.definition.action ?? null, environment.actions);
    if (isHeld(defined)) return locate(index, defined);
    const { group } = defined.definition;
    if (group !== null && !groupNames.has(group)) return locate(index, noSuchGroup("group", group));
    const filter = defined.definition.report?.snapshotFilter;
    if (filter && !heldFilters.has(filter)) {
      if (!(await environment.snapshots.holdFilter(tx, filter))) {
        return locate(
          index,
          notFound("snapshotFilter", `There is no filter called ${quote(filter)}. Save it first.`),
        );
      }
      heldFilters.add(filter);
    }
    const hasNewInputs = !sameInputs(
      stored ? storedInputs(inputsKey(stored)) : NO_INPUTS,
      defined.inputs,
    );
    const isUnchanged =
      stored !== undefined &&
      !hasNewInputs &&
      sameDefinition(stored.definition, defined.definition);
    drafts.set(name, { ...defined, name, stored, hasNewInputs, isUnchanged });
  }
  return [...drafts.values()];
}

function checkNewCadence(schedule: Schedule, { cadence }: Definition, now: number): Held | null {
  const undecided = undecidedCount(schedule, now);
  if (undecided > 0) {
    return conflict(
      "cadence",
      `${grouped(undecided)} of the old cadence's triggers ${undecided === 1 ? "is" : "are"} undecided. Resume the schedule first, then change its cadence.`,
    );
  }
  if (cadence.once !== null && cadence.once <= Math.max(now, schedule.decidedUntil)) {
    return outOfRange(
      "cadence.once",
      `${formatInstant(cadence.once)} is not in the future, so it would never fire. Give a later time.`,
    );
  }
  return null;
}

function newSchedule(id: number, name: string, definition: Definition, now: number): Schedule {
  return {
    id,
    name,
    definition,
    requirement: null,
    target: null,
    groupOrder: null,
    failuresInRow: 0,
    createdAt: now,
    revision: 0,
    state: SCHEDULE_TRANSITIONS.create.to,
    hold: null,
    pausedAt: null,
    note: null,
    decidedUntil: now,
    nextAt: null,
    runAt: null,
    servedAt: 0,
    onTime: 0,
    replayed: 0,
    skipped: 0,
    prunedBefore: null,
    usesNew: false,
    endedAt: null,
    resumesAt: null,
    ranEarly: [],
    triggerSerial: 0,
    lastSuccessAt: null,
    overdueAt: null,
    failure: null,
  };
}
