// Keeps the links between schedules that `after` makes: checks them at a save, stores them, and
// protects a leader from being deleted.
import { type Caller, sees } from "../../access/caller.js";
import { conflict, type Held, invalid, notFound, quote } from "../../base/held.js";
import type { Session } from "../../db/session.js";
import { ALL_TIME, topicOf } from "../decide/after.js";
import { circleHeld, leadersFirst, leadersOf } from "../decide/leaders.js";
import type { Schedule } from "../model.js";
import { findFollowers, replaceLeaders } from "../store/followers.js";
import { findSchedules } from "../store/schedules.js";
import type { Change } from "./change.js";
import type { Draft, Locate } from "./draft.js";

const MOST_NAMED = 5;

function leadersBefore({ before }: Draft): readonly string[] {
  return before ? leadersOf(before.definition) : [];
}

function hasNewLeaders(draft: Draft): boolean {
  const [was, is] = [leadersBefore(draft), leadersOf(draft.definition)];
  return was.length !== is.length || is.some((name) => !was.includes(name));
}

function nameIfOnDemand({ name, definition }: Pick<Schedule, "name" | "definition">): string[] {
  return definition.cadence.onDemand ? [name] : [];
}

/** `assumed` are the schedules that a trial takes as saved, and as part of no circle. */
export async function checkLeaders(
  tx: Session,
  caller: Caller,
  drafts: readonly Draft[],
  assumed: readonly string[],
  locate: Locate,
): Promise<Held | null> {
  const changed = drafts.filter(hasNewLeaders);
  if (changed.length === 0) return null;
  const graph = new Map<string, readonly string[]>(assumed.map((name) => [name, []]));
  for (const { name, definition } of drafts) graph.set(name, leadersOf(definition));
  const onDemand = new Set<string>(drafts.flatMap(nameIfOnDemand));
  for (let names = changed.flatMap(({ definition }) => leadersOf(definition)); names.length > 0;) {
    const found = await findSchedules(tx, { names: names.filter((name) => !graph.has(name)) });
    for (const { name, definition } of found) graph.set(name, leadersOf(definition));
    for (const name of found.flatMap(nameIfOnDemand)) onDemand.add(name);
    names = found.flatMap(({ definition }) => leadersOf(definition));
  }

  for (const draft of changed) {
    for (const [place, name] of leadersOf(draft.definition).entries()) {
      if (leadersBefore(draft).includes(name)) continue;
      const field = `after.${place}`;
      if (!graph.has(name) || !sees(caller, name)) {
        const message = `There is no schedule called ${quote(name)} to come after. Check the name, or save that one first.`;
        return locate(drafts.indexOf(draft), notFound(field, message));
      }
      if (onDemand.has(name)) {
        const message = `${quote(name)} is on demand, so it has no trigger to wait for, and after does not wait for jobs. Take it out.`;
        return locate(drafts.indexOf(draft), invalid(field, message));
      }
    }
  }
  const { circle } = leadersFirst(
    graph,
    changed.map(({ name }) => name),
  );
  if (!circle) return null;
  const index = drafts.findIndex((draft) => changed.includes(draft) && circle.includes(draft.name));
  return locate(index, circleHeld(circle.map((name) => (sees(caller, name) ? name : null))));
}

/** `schedules` are those of the drafts, in their order. `others` are the locked leaders outside the save. */
export async function linkLeaders(
  change: Change,
  drafts: readonly Draft[],
  schedules: readonly Schedule[],
  others: readonly Schedule[],
): Promise<void> {
  const changed = drafts.flatMap((draft, index) =>
    hasNewLeaders(draft) ? { draft, id: (schedules[index] as Schedule).id } : [],
  );
  const links = changed.flatMap(({ draft, id }) =>
    leadersOf(draft.definition).map((leader) => ({ leader, follower_id: id })),
  );
  await replaceLeaders(
    change.tx,
    changed.map(({ id }) => id),
    links,
  );
  const named = new Set(links.map(({ leader }) => leader));
  for (const leader of [...schedules, ...others]) {
    if (leader.isFollowed || !named.has(leader.name)) continue;
    leader.isFollowed = true;
    change.touch(leader);
  }
  // An event may be waiting for a schedule that it no longer comes after.
  const range = { first_at: ALL_TIME.first, last_at: ALL_TIME.last, revives: 0 };
  for (const { draft, id } of changed)
    for (const name of leadersBefore(draft))
      change.recheck({ ...range, schedule_id: id, topic: topicOf(name) });
}

export async function refuseLeader(
  tx: Session,
  { prefix }: Caller,
  { name }: Schedule,
): Promise<Held | null> {
  const [any = []] = await findFollowers(tx, [name], { prefix: null, limit: 1 });
  if (any.length === 0) return null;
  const [seen = []] = await findFollowers(tx, [name], { prefix, limit: MOST_NAMED + 1 });
  const names = seen.map((each, index) => (index < MOST_NAMED ? quote(each) : "others"));
  return conflict(
    "name",
    `${quote(name)} is in the after of ${names.join(", ") || "another schedule"}. Take it out there first.`,
  );
}
