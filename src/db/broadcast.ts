// Tells this server and the others that something has changed. A message may be lost, so whatever
// waits for one also polls.
import { randomUUID } from "node:crypto";
import { stopwatch } from "../time/clock.js";

export interface OutgoingMessage {
  text: string;
  /** False for a bare wake-up, which the loops' own polls make up for. */
  isStored: boolean;
}

/** Carries short texts to every server on the database, best effort. */
export interface Transport {
  onMessage: (text: string) => void;
  onConnect: () => void;
  send(messages: OutgoingMessage[]): Promise<void>;
  /** True where other servers are to get every topic, whatever they have announced. */
  sendsAll(): Promise<boolean>;
}

type Listener = (items: string[]) => void;
type Message = {
  from: string;
  wants?: string[];
  isNew?: boolean;
  topic?: string;
  items?: string[];
};

const FLUSH_MS = 5;
const ANNOUNCE_MS = 10_000;
const MOST_ITEMS_PER_FLUSH = 10_000;
/** A notification holds 8,000 bytes. */
const ITEM_BYTES_PER_MESSAGE = 6000;

/**
 * Hints that something changed, for this server and the others. One may be lost, so nothing may
 * depend on it. Servers announce the topics that they listen to, and only those are sent on.
 */
export class Broadcast {
  private readonly id = randomUUID();
  private readonly listeners = new Map<string, Set<Listener>>();
  private readonly wantedUntil = new Map<string, number>();
  private readonly unsent: { topic: string; items: () => string[] }[] = [];
  private flushTimer: NodeJS.Timeout | undefined;
  private readonly announceTimer: NodeJS.Timeout | undefined;

  constructor(private readonly transport: Transport | null) {
    if (!transport) return;
    transport.onMessage = (text) => this.receive(text);
    transport.onConnect = () => this.announce(true);
    this.announceTimer = setInterval(() => this.announce(false), ANNOUNCE_MS).unref();
  }

  /** Call it after the commit. `items` is called only if someone listens. */
  publish(topic: string, items: () => string[]): void {
    if (this.listeners.has(topic)) this.deliver(topic, items());
    this.tellOthers(topic, items);
  }

  tellOthers(topic: string, items: () => string[]): void {
    if (!this.transport) return;
    this.unsent.push({ topic, items });
    this.flushTimer ??= setTimeout(() => void this.flush(), FLUSH_MS).unref();
  }

  /** Whether this server or another listens to the topic. */
  isWanted(topic: string): boolean {
    return this.listeners.has(topic) || (this.wantedUntil.get(topic) ?? -1) >= stopwatch();
  }

  /** Returns the function that unsubscribes. */
  subscribe(topic: string, listener: Listener): () => void {
    const listeners = this.listeners.get(topic) ?? new Set();
    this.listeners.set(topic, listeners.add(listener));
    if (listeners.size === 1) this.announce(false);
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.listeners.delete(topic);
    };
  }

  async close(): Promise<void> {
    clearInterval(this.announceTimer);
    await this.flush();
  }

  private deliver(topic: string, items: string[]): void {
    for (const listener of this.listeners.get(topic) ?? []) listener(items);
  }

  private announce(isNew: boolean): void {
    const text = JSON.stringify({ from: this.id, wants: [...this.listeners.keys()], isNew });
    void this.transport?.send([{ text, isStored: true }]);
  }

  private receive(text: string): void {
    let message: Message | null;
    try {
      message = JSON.parse(text) as Message | null;
    } catch {
      return;
    }
    if (!message || message.from === this.id) return;
    for (const topic of message.wants ?? [])
      this.wantedUntil.set(topic, stopwatch() + 3 * ANNOUNCE_MS);
    if (message.isNew) this.announce(false);
    if (message.topic) this.deliver(message.topic, message.items ?? []);
  }

  private async flush(): Promise<void> {
    clearTimeout(this.flushTimer);
    this.flushTimer = undefined;
    const unsent = this.unsent.splice(0);
    if (!this.transport || unsent.length === 0) return;
    const sendsAll = await this.transport.sendsAll();
    const messages: OutgoingMessage[] = [];
    for (const topic of new Set(unsent.map((entry) => entry.topic))) {
      if (!sendsAll && (this.wantedUntil.get(topic) ?? -1) < stopwatch()) continue;
      const published = unsent.filter((entry) => entry.topic === topic);
      const distinct = [...new Set(published.flatMap((entry) => entry.items()))];
      for (const items of packed(distinct.slice(-MOST_ITEMS_PER_FLUSH))) {
        messages.push({
          text: JSON.stringify({ from: this.id, topic, items }),
          isStored: items.length > 0,
        });
      }
    }
    if (messages.length > 0) await this.transport.send(messages);
  }
}

/**
 * The messages that publish a topic from an application's transaction. They name no sender, so this
 * server hears them too.
 */
export function messagesOf(topic: string, items: string[]): string[] {
  return [...packed(items.slice(-MOST_ITEMS_PER_FLUSH))].map((some) =>
    JSON.stringify({ from: "", topic, items: some } satisfies Message),
  );
}

function* packed(items: string[]): Generator<string[]> {
  let pack: string[] = [];
  let bytes = 0;
  for (const item of items) {
    pack.push(item);
    bytes += Buffer.byteLength(JSON.stringify(item)) + 1;
    if (bytes < ITEM_BYTES_PER_MESSAGE) continue;
    yield pack;
    [pack, bytes] = [[], 0];
  }
  yield pack;
}
