// Creates and edits schedules, all or nothing. An edit first settles what is due under the old definition.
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
import { type Warning, warning } from "../../base/warning.js";
import { sameCadence } from "../../time/cadences/cadence.js";
import { formatInstant } from "../../time/instant.js";
import {
  type Defined,
  defineSchedule,
  sameDefinition,
  sameInputs,
  type ScheduleInput,
} from "../decide/definition.js";
import { checkFirstMove, warnOfMoves } from "../decide/moves.js";
import { awaitSuccess, unmetTrigger } from "../decide/results.js";
import { expiryMs } from "../decide/retry.js";
import { settleResume, undecidedCount } from "../decide/settle.js";
import { targetOf } from "../decide/slots.js";
import { warningsOf } from "../decide/warnings.js";
import { type Environment, TOPIC } from "../environment.js";
import { usesSomethingNew } from "../first-release.js";
import { SCHEDULE_TRANSITIONS } from "../lifecycle.js";
import { type Definition, type EventInputs, NO_INPUTS, type Schedule } from "../model.js";
import { watchDates } from "../store/closed-dates.js";
import { changeExpiry } from "../store/endings.js";
import { findGroups } from "../store/groups.js";
import { type InputsKey, insertInputs, loadInputs } from "../store/inputs.js";
import {
  findSchedules,
  insertSchedules,
  lockLastId,
  lockSchedules,
  updateDefinitions,
} from "../store/schedules.js";
import { settleAll } from "./bulk.js";
import { type Change, EVENTS_PER_SLICE, moveCursor, transact } from "./change.js";
import { noSuchGroup } from "./groups.js";
import { pause } from "./pause.js";
import { findEarlyRuns } from "./rewind.js";
import { settleSlice } from "./settle.js";

export interface ScheduleChanges {
  added: number;
  changed: number;
  unchanged: number;
  warnings: Warning[];
}

/** A save that is rolled back. It takes these groups and filters as if they were saved. */
export interface Trial {
  groups: readonly string[];
  filters: readonly string[];
}

interface Saved extends Omit<ScheduleChanges, "warnings"> {
  schedules: Schedule[];
  /** In the order of `schedules`. */
  drafts: Draft[];
}

interface Draft extends Defined {
  name: string;
  stored: Schedule | undefined;
  /** A copy of `stored`, which the save edits. */
  before: Schedule | undefined;
  hasNewCadence: boolean;
  hasNewInputs: boolean;
  isUnchanged: boolean;
}

/** Says which of the inputs a Held or a warning is about. */
type Locate = <Note extends Held | Warning>(index: number, note: Note) => Note;

/** A transaction that returns a Held is rolled back. */
const ROLL_BACK = conflict(null, "This was only a trial.");

export async function saveSchedule(
  environment: Environment,
  input: ScheduleInput,
): Promise<Schedule | Held> {
  const saved = await saveAll(environment, [input], (_, held) => held);
  return isHeld(saved) ? saved : (saved.schedules[0] as Schedule);
}

export async function saveSchedules(
  environment: Environment,
  inputs: readonly ScheduleInput[],
  trial?: Trial,
): Promise<(ScheduleChanges & Saved) | Held> {
  const locate: Locate = (index, note) => ({
    ...within(`inputs.${index}`, note),
    message: `In ${quote(inputs[index]?.name ?? "")}: ${note.message}`,
  });
  const saved =
    checkCount("inputs", inputs.length, LIMITS.schedulesPerSave) ??
    (await saveAll(environment, inputs, locate, trial));
  if (isHeld(saved)) return saved;
  const warnings = saved.schedules.flatMap((schedule, index) =>
    warningsOf(schedule, environment).map((warning) => locate(index, warning)),
  );
  return { ...saved, warnings };
}

/** A long backlog is settled in slices first, so that the save's own transaction is short. */
async function saveAll(
  environment: Environment,
  inputs: readonly ScheduleInput[],
  locate: Locate,
  trial?: Trial,
): Promise<Saved | Held> {
  // What comes due meanwhile has no limit, or the save might never catch up with it.
  for (let mostEvents = EVENTS_PER_SLICE; ; mostEvents = Infinity) {
    let saved!: Awaited<ReturnType<typeof save>>;
    await transact(environment, async (change) => {
      saved = await save(change, inputs, locate, mostEvents, trial);
      return trial ? ROLL_BACK : saved;
    });
    if (isHeld(saved)) return saved;
    if (!("behind" in saved)) return trial ? saved : finishReplays(environment, saved);
    await settleAll(environment, saved.behind);
  }
}

/** Settles the schedules that `settleSince` left paused. If this is cut short, the planner does the rest. */
async function finishReplays(environment: Environment, saved: Saved): Promise<Saved> {
  const paused = saved.schedules.filter(
    ({ resumesAt }, index) => resumesAt !== null && !saved.drafts[index]?.stored,
  );
  if (paused.length === 0) return saved;
  await settleAll(environment, paused);
  const settled = await findSchedules(environment.db.read, { ids: paused.map(({ id }) => id) });
  const byId = new Map(settled.map((schedule) => [schedule.id, schedule]));
  return {
    ...saved,
    schedules: saved.schedules.map((each) => ({ ...each, ...byId.get(each.id) })),
  };
}

async function save(
  change: Change,
  inputs: readonly ScheduleInput[],
  locate: Locate,
  mostEvents: number,
  trial: Trial | undefined,
): Promise<Saved | Held | { behind: Schedule[] }> {
  const { tx } = change;
  let lastId = await lockLastId(tx);
  const drafts = await draftAll(change, inputs, locate, trial);
  if (isHeld(drafts)) return drafts;
  const edited = drafts.flatMap((draft) => (draft.isUnchanged ? [] : (draft.stored ?? [])));
  const { now, behind } = await settleSlice(change, edited, mostEvents);
  if (behind.length > 0) return { behind };

  // Only a rewind leaves events ahead of a cursor, and a new cadence must not meet one.
  const recadenced = drafts.filter(({ stored, hasNewCadence }) => stored?.usesNew && hasNewCadence);
  const earlyRuns = await findEarlyRuns(
    tx,
    recadenced.map(({ stored, definition }) => ({ ...(stored as Schedule), definition })),
  );
  const added: Schedule[] = [];
  const replays = { count: 0 };
  const revisions: (InputsKey & EventInputs)[] = [];
  const schedules: Schedule[] = [];
  for (const [index, draft] of drafts.entries()) {
    const { name, definition, stored } = draft;
    const schedule = stored ?? newSchedule(++lastId, name, definition, now);
    schedules.push(schedule);
    schedule.saveWarnings = draft.warnings;
    if (draft.isUnchanged) continue;
    if (draft.hasNewInputs)
      revisions.push({ schedule_id: schedule.id, revision: ++schedule.revision, ...draft.inputs });
    const refusal = stored
      ? await edit(change, stored, draft, earlyRuns.get(stored.id) ?? stored.ranEarly, now)
      : create(change, schedule, replays, now);
    if (refusal) return locate(index, refusal);
    if (!stored) added.push(schedule);
    change.announceSchedule(name);
    change.wake(TOPIC.plan);
  }
  await insertSchedules(tx, added);
  await updateDefinitions(tx, edited);
  await watchDates(tx, [...added, ...edited]);
  await insertInputs(tx, revisions);
  return {
    added: added.length,
    changed: edited.length,
    unchanged: drafts.length - added.length - edited.length,
    schedules,
    drafts,
  };
}

/** `replays` counts those of the whole save. */
function create(
  change: Change,
  schedule: Schedule,
  replays: { count: number },
  now: number,
): Held | null {
  const { definition, decidedUntil } = schedule;
  const { since } = definition;
  if (since !== null && since > now) {
    return outOfRange(
      "since",
      `${formatInstant(since)} is in the future. To begin later, give the cadence a start.`,
    );
  }
  const refusal = checkFires(definition, decidedUntil) ?? checkFirstMove(definition, decidedUntil);
  if (refusal) return refusal;
  setDefinition(change, schedule, definition);
  moveCursor(schedule, decidedUntil);
  awaitSuccess(schedule, decidedUntil);
  return (schedule.nextAt ?? Infinity) > now ? null : settleSince(change, schedule, replays, now);
}

/** Past one slice of replays, a schedule is stored with a pause that is over, whose end replays in slices. */
function settleSince(
  change: Change,
  schedule: Schedule,
  replays: { count: number },
  now: number,
): Held | null {
  const { catchUp } = schedule.definition;
  const missed = settleResume(schedule, catchUp, now);
  if (isHeld(missed) && catchUp === "ASK") {
    change.hold(schedule, missed);
    return null;
  }
  replays.count += isHeld(missed) ? 0 : (missed.replay?.count ?? 0);
  if (isHeld(missed) || replays.count > LIMITS.eventsPerReplay) {
    return outOfRange(
      "since",
      `The save would replay more than the limit of ${grouped(LIMITS.eventsPerReplay)} triggers. Give a later since, set catchUpLimit, or save fewer schedules at a time.`,
    );
  }
  if (replays.count <= EVENTS_PER_SLICE) change.record(schedule, missed);
  else pause(change, schedule, { note: "Replaying the triggers that it missed", until: now }, now);
  return null;
}

async function edit(
  change: Change,
  schedule: Schedule,
  { definition, hasNewCadence, warnings }: Draft,
  ranEarly: Schedule["ranEarly"],
  now: number,
): Promise<Held | null> {
  const refusal = hasNewCadence
    ? (checkDecided(schedule, now) ?? checkFires(definition, Math.max(now, schedule.decidedUntil)))
    : null;
  if (refusal) return refusal;
  if (hasNewCadence)
    warnings.push(...warnOfMoves(schedule.definition.cadence, definition.cadence, now));
  await changeExpiry(change.tx, schedule.id, expiryMs(schedule.definition), expiryMs(definition));
  const unmet = definition.succeedWithin === null ? null : unmetTrigger(schedule, now);
  setDefinition(change, schedule, definition);
  schedule.ranEarly = ranEarly;
  if (hasNewCadence) moveCursor(schedule, now);
  awaitSuccess(schedule, now, unmet);
  change.touchResults(schedule);
  // Another overlap policy or task may let a pending event start.
  change.offerWork(schedule, now);
  return null;
}

function setDefinition(
  { environment: { actions } }: Change,
  schedule: Schedule,
  definition: Definition,
): void {
  schedule.definition = definition;
  schedule.target = targetOf(definition, actions);
  schedule.requirement = definition.action && actions.requirementOf(definition.action);
  schedule.usesNew ||= usesSomethingNew(definition);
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

/** Locks the stored schedules, and checks each input against its own. */
async function draftAll(
  { tx, environment }: Change,
  inputs: readonly ScheduleInput[],
  locate: Locate,
  trial: Trial | undefined,
): Promise<Draft[] | Held> {
  const existing = await lockSchedules(tx, { names: inputs.map((input) => input.name) });
  const byName = new Map(existing.map((schedule) => [schedule.name, schedule]));
  const inputsKey = ({ id, revision }: Schedule): InputsKey => ({ schedule_id: id, revision });
  const storedInputs = await loadInputs(tx, existing.map(inputsKey));
  const groups = await findGroups(tx, [...new Set(inputs.flatMap((input) => input.group ?? []))]);
  const groupNames = new Set([...groups.map((group) => group.name), ...(trial?.groups ?? [])]);
  const heldFilters = new Set(trial?.filters);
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
    if (stored) keepHistory(stored, defined);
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
    const hasNewCadence =
      !isUnchanged &&
      !(stored && sameCadence(stored.definition.cadence, defined.definition.cadence));
    drafts.set(name, {
      ...defined,
      name,
      stored,
      before: stored && { ...stored },
      hasNewCadence,
      hasNewInputs,
      isUnchanged,
    });
  }
  return [...drafts.values()];
}

function checkDecided(schedule: Schedule, now: number): Held | null {
  const undecided = undecidedCount(schedule, now);
  if (undecided === 0) return null;
  return conflict(
    "cadence",
    `${grouped(undecided)} of the old cadence's triggers ${undecided === 1 ? "is" : "are"} undecided. Resume the schedule first, then change its cadence.`,
  );
}

/** `after` is where the cadence will begin to apply. */
function checkFires({ cadence }: Definition, after: number): Held | null {
  if (cadence.once === null || cadence.once > after) return null;
  return outOfRange(
    "cadence.once",
    `${formatInstant(cadence.once)} is not in the future, so it would never fire. Give a later time.`,
  );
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
    decidedUntil: definition.since ?? now,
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
