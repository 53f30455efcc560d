/** Runs work one piece at a time, in the order it was asked for. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();
  private unfinished = 0;

  get isTaken(): boolean {
    return this.unfinished > 0;
  }

  /** Rejects at once if `signal` aborts during the wait. After that, heeding it is up to `work`. */
  take<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const ahead = this.last;
    this.unfinished++;
    const result = waitUnlessAborted(ahead, signal)
      .then(work)
      .finally(() => this.unfinished--);
    this.last = Promise.allSettled([ahead, result]).then(() => {});
    return result;
  }

  async drained(): Promise<void> {
    await this.last;
  }
}

function waitUnlessAborted(ahead: Promise<unknown>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort);
    void ahead.then(() => {
      signal.removeEventListener("abort", abort);
      resolve();
    });
  });
}
