import { type ExecutionResult, locatedError } from "graphql";

const DONE = { done: true, value: undefined } as const;

/**
 * The open subscriptions. Nothing is buffered here: a result is asked for only when the
 * connection has room for it, so a slow subscriber holds back its source.
 */
export class Subscriptions {
  private readonly open = new Set<() => void>();
  private isClosed = false;

  get count(): number {
    return this.open.size;
  }

  /** The same results, which end at once when the subscriber leaves or the server closes. */
  follow(
    results: AsyncIterable<ExecutionResult>,
    request: Request,
    present: (result: ExecutionResult) => ExecutionResult,
  ): AsyncIterableIterator<ExecutionResult> {
    const source = results[Symbol.asyncIterator]();
    let wake: ((done: typeof DONE) => void) | undefined;
    const end = (): void => {
      if (!this.open.delete(end)) return;
      request.signal.removeEventListener("abort", end);
      wake?.(DONE);
      source.return?.().catch(() => {});
    };
    this.open.add(end);
    request.signal.addEventListener("abort", end);
    if (this.isClosed || request.signal.aborted) end();

    return {
      next: async () => {
        if (!this.open.has(end)) return DONE;
        const step = await new Promise<IteratorResult<ExecutionResult>>((resolve, reject) => {
          wake = resolve;
          source.next().then(resolve, reject);
        }).catch((error: unknown) => {
          end();
          return { done: false, value: { errors: [locatedError(error, undefined)] } } as const;
        });
        if (!step.done) return { done: false, value: present(step.value) };
        end();
        return DONE;
      },
      return: () => {
        end();
        return Promise.resolve(DONE);
      },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  close(): void {
    this.isClosed = true;
    for (const end of this.open) end();
  }
}
