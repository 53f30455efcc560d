// Routes broadcast messages to the subscribers of the schedules that they are about, so that one
// who waits on a quiet schedule costs nothing while others are busy. Best effort, as the broadcast is.
import { LRUCache } from "lru-cache";
import { messageOf } from "../base/errors.js";
import type { Broadcast } from "../db/broadcast.js";
import { type Environment, TOPIC } from "./environment.js";
import { parseEventId } from "./event.js";
import { findByTags } from "./store/tags.js";

type Listener = (items: string[]) => void;
type Routed = [scheduleName: string, item: string];

export interface Interest {
  name?: string | null;
  prefix: string | null;
}

/** One topic's listeners, by schedule name or by prefix. */
class Topic {
  private readonly byName = new Map<string, Set<Listener>>();
  private readonly byPrefix = new Map<string, Set<Listener>>();
  private unsubscribe: (() => void) | null = null;

  constructor(
    private readonly broadcast: Broadcast,
    private readonly topic: string,
    private readonly route: (items: string[]) => Promise<Routed[]>,
  ) {}

  /** Returns the function that unsubscribes. */
  subscribe({ name, prefix }: Interest, listener: Listener): () => void {
    if (name != null && !name.startsWith(prefix ?? "")) return () => {};
    const [lists, key] = name == null ? [this.byPrefix, prefix ?? ""] : [this.byName, name];
    const listeners = lists.get(key) ?? new Set();
    lists.set(key, listeners.add(listener));
    this.unsubscribe ??= this.broadcast.subscribe(this.topic, (items) => void this.deliver(items));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) lists.delete(key);
      if (this.byName.size + this.byPrefix.size > 0) return;
      this.unsubscribe?.();
      this.unsubscribe = null;
    };
  }

  private async deliver(items: string[]): Promise<void> {
    for (const listener of this.byPrefix.get("") ?? []) listener(items);
    const lengths = new Set([...this.byPrefix.keys()].map(({ length }) => length));
    lengths.delete(0);
    if (this.byName.size + lengths.size === 0) return;
    for (const [name, item] of await this.route(items)) {
      for (const listener of this.byName.get(name) ?? []) listener([item]);
      for (const length of lengths)
        for (const listener of this.byPrefix.get(name.slice(0, length)) ?? []) listener([item]);
    }
  }
}

export class Subscribers {
  /** Its listeners get event ids. */
  readonly events: Topic;
  /** Its listeners get schedule names. */
  readonly schedules: Topic;
  /** A schedule is never renamed and its tag never stands for another name, so these cannot go stale. */
  private names: LRUCache<string, string> | undefined;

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

  private async withScheduleNames(eventIds: string[]): Promise<Routed[]> {
    const { installation, read } = this.environment.db;
    const names = (this.names ??= new LRUCache({ max: 20_000 }));
    const events = eventIds.map((id) => ({ id, tag: parseEventId(installation, id)?.tag ?? "" }));
    const unknown = events.map(({ tag }) => tag).filter((tag) => !names.has(tag));
    for (const [tag, { name }] of await findByTags(read, unknown)) names.set(tag, name);
    return events.flatMap(({ id, tag }): Routed[] => {
      const name = names.get(tag);
      return name === undefined ? [] : [[name, id]];
    });
  }
}
