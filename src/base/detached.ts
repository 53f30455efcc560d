import { AsyncLocalStorage, AsyncResource } from "node:async_hooks";

const inFirstContext = AsyncLocalStorage.snapshot();

/**
 * Runs `work` in the `AsyncLocalStorage` context in which Duly was loaded. Any request may wake a
 * loop or open a connection, which would otherwise keep its caller's tenant or trace for good.
 */
export function detached<Result>(work: () => Result): Result {
  // In a copy of that context, which `enterWith` would otherwise change for everyone.
  return inFirstContext(() => new AsyncResource("Duly").runInAsyncScope(work));
}
