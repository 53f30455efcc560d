import { AsyncLocalStorage, AsyncResource } from "node:async_hooks";

const inFirstContext = AsyncLocalStorage.snapshot();

/**
 * Runs `work` in the `AsyncLocalStorage` context in which Duly was loaded. Any request may wake a
 * loop or open a connection, which would otherwise keep its caller's tenant or trace for good.
 */
export function detached<Result>(work: () => Result): Result {
  return inFirstContext(() => isolated(work));
}

/** Runs `work` so that a context which it sets with `enterWith` stays its own. */
export function isolated<Result>(work: () => Result): Result {
  return new AsyncResource("Duly").runInAsyncScope(work);
}
