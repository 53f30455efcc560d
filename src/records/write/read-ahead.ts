// Lets an import read its next batch while PostgreSQL stores the last one.

export class ReadAhead<Item> {
  private coming: Promise<IteratorResult<Item, void>> | null = null;

  constructor(private readonly source: AsyncIterator<Item, void>) {}

  /** It stays one item ahead at most, however often this is called. */
  start(): void {
    this.coming ??= this.source.next();
    // A write that stops early never asks for it.
    this.coming.catch(() => {});
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Item, void> {
    for (;;) {
      const step = await (this.coming ?? this.source.next());
      this.coming = null;
      if (step.done) return;
      yield step.value;
    }
  }
}
