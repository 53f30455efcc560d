// A group's part in a round. Its events start only under its row's lock, so that servers count one
// after another. Its schedules first join its queue, and start in a later step, oldest first.
import type { Session } from "../../db/session.js";
import type { Change } from "../change/change.js";
import type { OpenGroup } from "../decide/admit.js";
import { type Group, Pacer } from "../decide/group.js";
import type { Slots } from "../decide/slots.js";
import type { Environment } from "../environment.js";
import type { Schedule } from "../model.js";
import {
  countRunning,
  findGroups,
  findQueuedGroups,
  findQueues,
  findUnqueued,
  updateGroups,
} from "../store/groups.js";
import type { Runnable } from "../store/runnable.js";
import { lockSchedules } from "../store/schedules.js";

/** Shared by the groups of one round. Each may read this many events of as many schedules. */
const STARTS_PER_ROUND = 100;

export interface Opening {
  name: string;
  /** Infinity while it waits for an attempt to end, or for a slot. */
  at: number;
}

/** When each group with a queue could start an event on this server, least recently served first. */
export async function findOpenings(
  { db, clock, isManual }: Environment,
  runnable: Runnable,
  slots: Slots,
): Promise<Opening[]> {
  const groups = await findQueuedGroups(db.read);
  if (groups.length === 0) return [];
  groups.sort((left, right) => (left.lastStartAt ?? 0) - (right.lastStartAt ?? 0));
  const running = await runningIn(db.read, groups);
  const wanted = groups.map(({ name }) => ({ name, take: 1 }));
  const queues = await findQueues(db.read, wanted, runnable);
  const now = clock.now();
  return groups.map((group, index) => {
    const { name } = group;
    const [first] = queues[index] ?? [];
    const hasSlot =
      first &&
      (first.target === null || slots.allows({ scheduleId: first.id, target: first.target }));
    const at = new Pacer(group, isManual).opensAt(running.get(name) ?? 0, now);
    return { name, at: hasSlot ? at : Infinity };
  });
}

/** Only a concurrency needs the count. */
async function runningIn(
  session: Session,
  groups: readonly Group[],
): Promise<Map<string | null, number>> {
  return groups.some(({ concurrency }) => concurrency !== null) ? countRunning(session) : new Map();
}

/** The groups that one transaction has locked. */
export class LockedGroups {
  private readonly changed = new Set<Group>();

  private constructor(
    private readonly change: Change,
    private readonly groups: ReadonlyMap<string, Group>,
  ) {}

  /** Passes over those that another transaction has. */
  static async lock(change: Change, names: Iterable<string>): Promise<LockedGroups> {
    const groups = await findGroups(change.tx, [...names], "skip");
    return new LockedGroups(change, new Map(groups.map((group) => [group.name, group])));
  }

  has(name: string): boolean {
    return this.groups.has(name);
  }

  /** A receiver that asks one event to wait is asking the whole group, if that has a rate. */
  delay(name: string, until: number): void {
    const group = this.groups.get(name);
    if (group?.rate)
      this.changed.add(Object.assign(group, this.pacerOf(group).notBefore(Math.ceil(until))));
  }

  /** The groups that may start events, and the schedules of their queues that it locked for that. */
  async open(
    locked: ReadonlyMap<number, Schedule>,
    runnable: Runnable,
  ): Promise<{ groups: OpenGroup[]; schedules: Schedule[] }> {
    const { tx, environment } = this.change;
    const allowed = await this.allowances(locked, runnable);
    const wanted = allowed.map(({ name, mostStarts }) => ({ name, take: mostStarts + 1 }));
    const queues = await findQueues(tx, wanted, runnable);
    const ids = queues
      .flatMap((queue) => queue.map(({ id }) => id))
      .filter((id) => !locked.has(id));
    const found = ids.length === 0 ? [] : await lockSchedules(tx, { ids }, "skip");
    const schedules = found.filter(environment.reader.understands);
    const own = new Set([...locked.keys(), ...schedules.map(({ id }) => id)]);
    const groups = allowed.map((group, index): OpenGroup => {
      const queue = queues[index] ?? [];
      // Nothing may overtake a schedule that is locked elsewhere, or one beyond those that were read.
      const limit = queue.find(({ id }) => !own.has(id)) ?? queue[group.mostStarts];
      return { ...group, latestScheduled: limit?.group_order ?? Infinity };
    });
    return { groups, schedules };
  }

  async write(starts: ReadonlyMap<string, number>, now: number): Promise<void> {
    for (const [name, count] of starts) {
      const group = this.groups.get(name);
      if (group)
        this.changed.add(Object.assign(group, this.pacerOf(group).afterStarts(count, now)));
    }
    await updateGroups(this.change.tx, [...this.changed]);
  }

  private async allowances(
    locked: ReadonlyMap<number, Schedule>,
    runnable: Runnable,
  ): Promise<Omit<OpenGroup, "latestScheduled">[]> {
    const { tx, environment } = this.change;
    const groups = [...this.groups.values()];
    // Counted under the lock, so it includes every start that another server has made.
    const running = await runningIn(tx, groups);
    const now = environment.clock.now();
    const allowed = groups
      .map((group) => ({
        name: group.name,
        lastStartAt: group.lastStartAt,
        mostStarts: Math.min(
          this.pacerOf(group).allowance(running.get(group.name) ?? 0, now),
          Math.ceil(STARTS_PER_ROUND / groups.length),
        ),
      }))
      .filter(({ mostStarts }) => mostStarts > 0);
    // A schedule that has yet to join the queue may have the oldest event of all.
    const names = allowed.map(({ name }) => name);
    const isIncomplete = await findUnqueued(tx, names, [...locked.keys()], runnable, now);
    return allowed.filter((_, index) => !isIncomplete[index]);
  }

  private pacerOf(group: Group): Pacer {
    return new Pacer(group, this.change.environment.isManual);
  }
}
