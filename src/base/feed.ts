/** Past this a subscriber loses its oldest changes, so a slow one costs bounded memory. */
const MOST_UNSENT = 10_000;
const READ_AT_ONCE = 100;

/**
 * One subscriber's changes. It queues only names, each once, and reads what they stand
 * for when the subscriber is ready. Not a generator, which could not be ended while it waits.
 */
export class Feed<Item> implements AsyncIterableIterator<Item> {
  private readonly unsent = new Set<string>();
  private ready: Item[] = [];
  private isEnded = false;
  private onChange: (() => void) | null = null;
  private readonly unsubscribe: () => void;

  constructor(
    subscribe: (listener: (names: string[]) => void) => () => void,
    private readonly read: (names: string[]) => Promise<Item[]>,
  ) {
    this.unsubscribe = subscribe((names) => {
      for (const name of names) this.unsent.add(name);
      this.take(this.unsent.size - MOST_UNSENT);
      this.onChange?.();
    });
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  async next(): Promise<IteratorResult<Item>> {
    while (!this.isEnded) {
      const value = this.ready.shift();
      if (value !== undefined) return { value, done: false };
      if (this.unsent.size === 0) await new Promise<void>((resolve) => (this.onChange = resolve));
      else {
        this.ready = await this.read(this.take(READ_AT_ONCE)).catch(async (error: unknown) => {
          await this.return();
          throw error;
        });
      }
    }
    return { value: undefined, done: true };
  }

  async return(): Promise<IteratorResult<Item>> {
    this.isEnded = true;
    this.unsubscribe();
    this.onChange?.();
    return { value: undefined, done: true };
  }

  private take(count: number): string[] {
    const oldest: string[] = [];
    for (const name of this.unsent) {
      if (oldest.length >= count) break;
      oldest.push(name);
      this.unsent.delete(name);
    }
    return oldest;
  }
}
