// The groups that one round deals with. A group's events start only under the lock on its row, so
// that servers count one after another.
import type { Change } from "../change/change.js";
import { type Group, Pacer } from "../decide/group.js";
import { countRunning, findGroups, updateGroups } from "../store/groups.js";

/**
 * The most starts for all of a round's groups together, since a group that allows N starts may read
 * N events of N schedules.
 */
const STARTS_PER_ROUND = 100;

export class RoundGroups {
  /** Another transaction has the lock on a group that could start an event. */
  isContended = false;
  /** When the first of the groups that are closed by their rate opens. */
  nextOpening = Infinity;

  private constructor(
    private readonly change: Change,
    private readonly groups: Map<string, Group>,
  ) {}

  /** Reads them without a lock, since most of them may be closed. */
  static async read(change: Change, names: readonly string[]): Promise<RoundGroups> {
    const groups = await findGroups(change.tx, [...new Set(names)]);
    return new RoundGroups(change, new Map(groups.map((group) => [group.name, group])));
  }

  get size(): number {
    return this.groups.size;
  }

  /**
   * A receiver that asks one event to wait is asking its whole group, if that has a rate.
   * Returns false if another transaction has the group's lock.
   */
  async delay(name: string, until: number): Promise<boolean> {
    if (!this.groups.get(name)?.rate) return true;
    const [group] = await this.lock([name]);
    if (!group) return false;
    Object.assign(group, this.pacerOf(group).notBefore(Math.ceil(until)));
    await updateGroups(this.change.tx, [group]);
    return true;
  }

  /** Locks the groups that may start events now. Returns how many each may start, by its name. */
  async lockOpen(): Promise<Map<string, number>> {
    const seemOpen = [...(await this.allowances([...this.groups.values()])).keys()].slice(
      0,
      STARTS_PER_ROUND,
    );
    const locked = await this.lock(seemOpen);
    this.isContended = locked.length < seemOpen.length;
    // Counted again under the lock, so that it includes every start that another server has made.
    const allowed = await this.allowances(locked);
    const share = Math.ceil(STARTS_PER_ROUND / allowed.size);
    return new Map([...allowed].map(([name, starts]) => [name, Math.min(starts, share)]));
  }

  async noteStarts(starts: ReadonlyMap<string, number>, now: number): Promise<void> {
    const changed = [...starts].flatMap(([name, count]) => {
      const group = this.groups.get(name);
      return group ? { ...group, ...this.pacerOf(group).afterStarts(count, now) } : [];
    });
    await updateGroups(this.change.tx, changed);
  }

  private async lock(names: readonly string[]): Promise<Group[]> {
    const locked = await findGroups(this.change.tx, names, "skip");
    for (const group of locked) this.groups.set(group.name, group);
    return locked;
  }

  /** Of those that are open, least recently served first. */
  private async allowances(groups: Group[]): Promise<Map<string, number>> {
    const { tx, environment } = this.change;
    const counted = groups.flatMap(({ name, concurrency }) => (concurrency === null ? [] : name));
    const counts = counted.length > 0 ? await countRunning(tx, counted) : null;
    const now = environment.clock.now();
    const allowed = new Map<string, number>();
    for (const group of groups.sort(
      (left, right) => (left.lastStartAt ?? 0) - (right.lastStartAt ?? 0),
    )) {
      const [pacer, running] = [this.pacerOf(group), counts?.get(group.name) ?? 0];
      const starts = pacer.allowance(running, now);
      if (starts > 0) allowed.set(group.name, starts);
      else this.nextOpening = Math.min(this.nextOpening, pacer.opensAt(running, now));
    }
    return allowed;
  }

  private pacerOf(group: Group): Pacer {
    return new Pacer(group, this.change.environment.isManual);
  }
}
