/** The class of an object that the heap reader never enters. */
export const UNCOUNTED = "DulyUncounted";

/**
 * For what the measuring child must remember from run to run. Keep every reference to its parts
 * inside the result: a part that a variable holds as well would read as the task's leak.
 */
export function uncounted<State extends object>(state: State): State {
  return { [Symbol.toStringTag]: UNCOUNTED, ...state };
}
