// Creates and edits schedules, all or nothing. An edit first settles what is due under the old definition.
import { conflict, type Held, isHeld, outOfRange, quote, within } from "../../base/held.js";
import { checkCount, grouped, LIMITS } from "../../base/limits.js";
import type { Warning } from "../../base/warning.js";
import type { Session } from "../../db/session.js";
import { formatInstant } from "../../time/instant.js";
import { ALL_TIME } from "../decide/after.js";
import { leadersOf, MOST_LEADERS } from "../decide/leaders.js";
import type { ScheduleInput } from "../decide/definition.js";
import { milliseconds } from "../decide/durations.js";
import { checkFirstMove } from "../decide/moves.js";
import { newSchedule } from "../decide/new-schedule.js";
import { expiryMs } from "../decide/retry.js";
import { settleResume } from "../decide/settle.js";
import { warningsOf } from "../decide/warnings.js";
import { type Asked, TOPIC } from "../environment.js";
import { type Definition, type EventInputs, type Schedule } from "../model.js";
import { watchDates } from "../store/closed-dates.js";
import { dataRecheck } from "../store/data-waits.js";
import { changeExpiry } from "../store/endings.js";
import { type InputsKey, insertInputs } from "../store/inputs.js";
import {
  findSchedules,
  insertSchedules,
  lockLastId,
  lockSchedules,
  updateDefinitions,
} from "../store/schedules.js";
import { moveOpenAttempts, pingDigest } from "../store/open.js";
import { newTags } from "../store/tags.js";
import { settleAll } from "./bulk.js";
import { type Change, EVENTS_PER_SLICE, moveCursor, transact } from "./change.js";
import { type Draft, draftAll, type Locate, type SaveInput, type Trial } from "./draft.js";
import { checkLeaders, linkLeaders } from "./followers.js";
import { changeCadence, findLedgerEnds, type LedgerEnd } from "./new-cadence.js";
import { pause } from "./pause.js";
import { checkSavedPayloads } from "./payloads.js";
import { momentOf, settle, settleSlice } from "./settle.js";

export interface ScheduleChanges {
  added: number;
  changed: number;
  unchanged: number;
  warnings: Warning[];
}

interface Saved extends Omit<ScheduleChanges, "warnings"> {
  schedules: Schedule[];
  /** In the order of `schedules`. */
  drafts: Draft[];
}

/** A transaction that returns a Held is rolled back. */
const ROLL_BACK = conflict(null, "This was only a trial.");

export async function saveSchedule(environment: Asked, input: SaveInput): Promise<Schedule | Held> {
  const saved = await saveAll(environment, [input], (_, held) => held);
  return isHeld(saved) ? saved : (saved.schedules[0] as Schedule);
}

export async function saveSchedules(
  environment: Asked,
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
    warningsOf(schedule, (saved.drafts[index] as Draft).inputs.payload, environment).map(
      (warning) => locate(index, warning),
    ),
  );
  return { ...saved, warnings };
}

/** A long backlog is settled in slices first, so that the save's own transaction is short. */
async function saveAll(
  environment: Asked,
  inputs: readonly SaveInput[],
  locate: Locate,
  trial?: Trial,
): Promise<Saved | Held> {
  const misfit = await checkSavedPayloads(environment, inputs, locate);
  if (misfit) return misfit;
  const unchanged = await findUnchanged(environment, inputs, locate, trial);
  if (unchanged) return unchanged;
  // Only the first try limits its events. Otherwise a fast schedule could keep the save behind for
  // ever.
  for (let mostEvents = EVENTS_PER_SLICE; ; mostEvents = Infinity) {
    let saved!: Awaited<ReturnType<typeof save>>;
    await transact(environment, async (change) => {
      saved = await save(change, environment, inputs, locate, mostEvents, trial);
      return trial ? ROLL_BACK : saved;
    });
    if (isHeld(saved)) return saved;
    if (!("behind" in saved)) return trial ? saved : finishReplays(environment, saved);
    await settleAll(environment, saved.behind);
  }
}

/** Programs save all their schedules at each start, so a save that changes nothing waits for no lock. */
async function findUnchanged(
  environment: Asked,
  inputs: readonly SaveInput[],
  locate: Locate,
  trial: Trial | undefined,
): Promise<Saved | null> {
  const { db, caller } = environment;
  const existing = await findSchedules(db.read, {
    names: inputs.map(({ name }) => name),
    seenBy: caller,
  });
  if (existing.length < inputs.length) return null;
  const drafts = await draftAll(db.read, environment, inputs, existing, locate, trial);
  if (isHeld(drafts) || !drafts.every(({ isUnchanged }) => isUnchanged)) return null;
  const schedules = drafts.map(({ stored, warnings }) => ({
    ...(stored as Schedule),
    saveWarnings: warnings,
  }));
  return { added: 0, changed: 0, unchanged: drafts.length, schedules, drafts };
}

/**
 * Locks the inputs' schedules and their leaders. Only a save that creates a schedule or has an
 * `after` takes the lock that all such saves share, so that two cannot make one name or a circle.
 */
async function lockForSave(
  tx: Session,
  { caller }: Asked,
  inputs: readonly SaveInput[],
): Promise<{ existing: Schedule[]; leaders: Schedule[]; lastId: number }> {
  const own = new Set(inputs.map(({ name }) => name));
  const named = inputs.flatMap((input) => leadersOf(input).slice(0, MOST_LEADERS));
  const lock = (): Promise<Schedule[]> =>
    lockSchedules(tx, { names: [...own, ...named], seenBy: caller });
  let [locked, lastId] = [await lock(), NaN];
  if (named.length > 0 || locked.length < inputs.length) {
    lastId = await lockLastId(tx);
    // Whoever had that lock before may have created some of these.
    locked = await lock();
  }
  const existing = locked.filter(({ name }) => own.has(name));
  return { existing, leaders: locked.filter(({ name }) => !own.has(name)), lastId };
}

/** Settles the schedules that `settleSince` left paused. If this is cut short, the planner does the rest. */
async function finishReplays(environment: Asked, saved: Saved): Promise<Saved> {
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
  environment: Asked,
  inputs: readonly SaveInput[],
  locate: Locate,
  mostEvents: number,
  trial: Trial | undefined,
): Promise<Saved | Held | { behind: Schedule[] }> {
  const { tx } = change;
  const { existing, leaders, lastId } = await lockForSave(tx, environment, inputs);
  const drafts = await draftAll(tx, environment, inputs, existing, locate, trial);
  if (isHeld(drafts)) return drafts;
  const unfit = await checkLeaders(tx, environment.caller, drafts, trial?.schedules ?? [], locate);
  if (unfit) return unfit;
  const edited = drafts.flatMap((draft) => (draft.isUnchanged ? [] : (draft.stored ?? [])));
  const { now, behind } = await settleSlice(change, edited, mostEvents);
  if (behind.length > 0) return { behind };

  const recadenced = drafts.filter(({ stored, hasNewCadence }) => stored && hasNewCadence);
  const ledgerEnds = await findLedgerEnds(
    tx,
    recadenced.map(({ stored, definition }) => ({ ...(stored as Schedule), definition })),
  );
  const tagOf = await newTags(
    tx,
    drafts.flatMap(({ stored, name }) => (stored ? [] : name)),
  );
  const added: Schedule[] = [];
  const replays = { count: 0 };
  const revisions: (InputsKey & EventInputs)[] = [];
  const schedules: Schedule[] = [];
  for (const [index, draft] of drafts.entries()) {
    const { name, definition, stored } = draft;
    const schedule =
      stored ??
      newSchedule({ id: lastId + added.length + 1, name, tag: tagOf(name) }, definition, now);
    schedules.push(schedule);
    schedule.saveWarnings = draft.warnings;
    if (draft.isUnchanged) continue;
    if (draft.hasNewInputs)
      revisions.push({
        schedule_id: schedule.id,
        revision: ++schedule.inputsRevision,
        ...draft.inputs,
      });
    const refusal = stored
      ? await edit(change, stored, draft, ledgerEnds.get(stored.id), now)
      : create(change, schedule, replays, now);
    if (refusal) return locate(index, refusal);
    if (!stored) added.push(schedule);
    schedule.revision++;
    schedule.updatedAt = now;
    const before = draft.before && {
      definition: draft.before.definition,
      payload: draft.payloadBefore,
    };
    change.noteSave(name, before ?? null, { definition, payload: draft.inputs.payload });
    change.announceSchedule(name);
    change.wake(TOPIC.plan);
  }
  await planFirstReviews(change, added, now);
  // A new cadence may have missed a period.
  await settle(
    change,
    edited.filter(({ id }) => ledgerEnds.has(id)),
    { ...momentOf(environment), isEdit: true },
  );
  await insertSchedules(tx, added);
  await updateDefinitions(tx, edited);
  await watchDates(tx, [...added, ...edited]);
  await insertInputs(tx, revisions);
  await linkLeaders(change, drafts, schedules, leaders);
  return {
    added: added.length,
    changed: edited.length,
    unchanged: drafts.length - added.length - edited.length,
    schedules,
    drafts,
  };
}

/** Only a missing task or a deadline can give a new schedule a problem with no further change. */
async function planFirstReviews(
  { tx, environment }: Change,
  added: readonly Schedule[],
  now: number,
): Promise<void> {
  const needsServer = added.some(({ requirement }) => requirement !== null);
  const provided = needsServer ? await environment.db.servers.provided(tx) : null;
  for (const schedule of added) {
    const { requirement, definition, nextAt } = schedule;
    if (requirement !== null && !provided?.has(requirement)) schedule.reviewAt = now;
    else if (definition.succeedWithin !== null && nextAt !== null)
      schedule.reviewAt ??= nextAt + milliseconds(definition.succeedWithin);
  }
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
  return (schedule.nextAt ?? Infinity) > now ? null : settleSince(change, schedule, replays, now);
}

/**
 * Settles the triggers between a new schedule's `since` and now. If that is more than one slice of
 * replays, the schedule is stored with a pause that has just ended, since the end of a pause is
 * replayed in slices.
 */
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

/** `ledgerEnd` is given where the cadence is new. */
async function edit(
  change: Change,
  schedule: Schedule,
  { definition, warnings }: Draft,
  ledgerEnd: LedgerEnd | undefined,
  now: number,
): Promise<Held | null> {
  if (definition.group !== schedule.definition.group)
    await moveOpenAttempts(change.tx, schedule.id, definition.group);
  await changeExpiry(change.tx, schedule.id, expiryMs(schedule.definition), expiryMs(definition));
  if (ledgerEnd) {
    const changed =
      checkFires(definition, Math.max(now, schedule.decidedUntil)) ??
      changeCadence(change, schedule, definition, ledgerEnd, now);
    if (isHeld(changed)) return changed;
    warnings.push(...changed);
  }
  if (definition.waitForData !== schedule.definition.waitForData)
    change.recheck(dataRecheck(schedule.id));
  setDefinition(change, schedule, definition);
  change.touch(schedule);
  // Its followers may now need other triggers of it.
  change.results.news.add(schedule, ALL_TIME);
  // Another overlap policy or task may let a pending event start.
  change.offerWork(schedule);
  return null;
}

function setDefinition(
  { environment: { actions } }: Change,
  schedule: Schedule,
  definition: Definition,
): void {
  schedule.definition = definition;
  schedule.requirement = definition.action && actions.requirementOf(definition.action);
  const secret = definition.action && actions.pingSecretOf(definition.action);
  schedule.pingDigest = secret && pingDigest(secret);
}

/** `after` is where the cadence will begin to apply. */
function checkFires({ cadence }: Definition, after: number): Held | null {
  if (cadence.once === null || cadence.once > after) return null;
  return outOfRange(
    "cadence.once",
    `${formatInstant(cadence.once)} is not in the future, so it would never fire. Give a later time.`,
  );
}
