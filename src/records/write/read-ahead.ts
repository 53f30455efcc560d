/** Hands out items in order, and can work on the next one while its caller waits for something else. */
export class ReadAhead<Item> {
  private coming: Promise<IteratorResult<Item, void>> | null = null;

  constructor(
    private readonly ready: Item[],
    private readonly rest: AsyncIterator<Item, void>,
  ) {}

  /** Never runs more than one item ahead, however often it is called. */
  start(): void {
    if (this.coming || this.ready.length > 0) return;
    this.coming = this.rest.next();
    // A caller that stops early never waits for it.
    this.coming.catch(() => {});
  }

  /** Null at the end. */
  async take(): Promise<Item | null> {
    const ready = this.ready.shift();
    if (ready !== undefined) return ready;
    const result = await (this.coming ?? this.rest.next());
    this.coming = null;
    return result.done ? null : result.value;
  }
}
