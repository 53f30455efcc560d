// Routes broadcast messages to the subscribers of the schedules that they are about, so that one
// who waits on a quiet schedule costs nothing while others are busy. Best effort, as the broadcast is.
import { LRUCache } from "lru-cache";
import { messageOf } from "../base/errors.js";
import type { Broadcast } from "../db/broadcast.js";
import { type Environment, TOPIC } from "./environment.js";
import { parseEventId } from "./event.js";
import { findSchedules } from "./store/schedules.js";

type Listener = (items: string[]) => void;
type Routed = [scheduleName: string, item: string];

/** One topic's listeners by schedule name, where null stands for every schedule. */
class Topic {
  private readonly listeners = new Map<string | null, Set<Listener>>();
  private unsubscribe: (() => void) | null = null;

  constructor(
    private readonly broadcast: Broadcast,
    private readonly topic: string,
    private readonly route: (items: string[]) => Promise<Routed[]>,
  ) {}

  subscribe(name: string | null, listener: Listener): () => void {
    const listeners = this.listeners.get(name) ?? new Set();
    this.listeners.set(name, listeners.add(listener));
    this.unsubscribe ??= this.broadcast.subscribe(this.topic, (items) => void this.deliver(items));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.listeners.delete(name);
      if (this.listeners.size > 0) return;
      this.unsubscribe?.();
      this.unsubscribe = null;
    };
  }

  private async deliver(items: string[]): Promise<void> {
    for (const listener of this.listeners.get(null) ?? []) listener(items);
    if (this.listeners.size === 1 && this.listeners.has(null)) return;
    for (const [name, item] of await this.route(items)) {
      for (const listener of this.listeners.get(name) ?? []) listener([item]);
    }
  }
}

export class Subscribers {
  private readonly events: Topic;
  private readonly schedules: Topic;
  /** A schedule is never renamed and its id is never used again, so these cannot go stale. */
  private names: LRUCache<number, string> | undefined;

  constructor(private readonly environment: Environment) {
    const { broadcast } = environment.db;
    this.schedules = new Topic(broadcast, TOPIC.schedules, async (names) =>
      names.map((name) => [name, name]),
    );
    this.events = new Topic(broadcast, TOPIC.events, (ids) =>
      this.withScheduleNames(ids).catch((error: unknown) => {
        environment.log.warn({ error: messageOf(error) }, "Subscribers missed some changes");
        return [];
      }),
    );
  }

  /** The listener gets event ids. Returns the function that unsubscribes. */
  toEvents(name: string | null, listener: Listener): () => void {
    return this.events.subscribe(name, listener);
  }

  /** The listener gets schedule names. Returns the function that unsubscribes. */
  toSchedules(name: string | null, listener: Listener): () => void {
    return this.schedules.subscribe(name, listener);
  }

  private async withScheduleNames(eventIds: string[]): Promise<Routed[]> {
    const { installation, read } = this.environment.db;
    const names = (this.names ??= new LRUCache({ max: 20_000 }));
    const events = eventIds.flatMap((id) => {
      const key = parseEventId(installation, id);
      return key ? [{ id, scheduleId: key.schedule_id }] : [];
    });
    const ids = [...new Set(events.map(({ scheduleId }) => scheduleId))].filter(
      (id) => names.get(id) === undefined,
    );
    if (ids.length > 0)
      for (const { id, name } of await findSchedules(read, { ids })) names.set(id, name);
    return events.flatMap(({ id, scheduleId }): Routed[] => {
      const name = names.get(scheduleId);
      return name === undefined ? [] : [[name, id]];
    });
  }
}
