// What `after` may name. A schedule that it names is a leader, and the one that names it is its follower.
import { type Held, invalid, quote } from "../../base/held.js";
import { checkCount, checkName } from "../../base/limits.js";

export const MOST_LEADERS = 10;

export function leadersOf({ after }: { after?: readonly string[] | null }): readonly string[] {
  return after ?? [];
}

export function checkLeaderNames(field: string, names: readonly string[]): Held | null {
  const tooMany = checkCount(field, names.length, MOST_LEADERS);
  if (tooMany) return tooMany;
  for (const [index, name] of names.entries()) {
    const badName = checkName(`${field}.${index}`, name);
    if (badName) return badName;
    if (names.indexOf(name) < index)
      return invalid(`${field}.${index}`, `${field} has ${quote(name)} twice. Keep one.`);
  }
  return null;
}

/**
 * `starts` and all that they come after, each after its own leaders, or else a way from a schedule
 * back to itself. `graph` has each schedule's leaders.
 */
export function leadersFirst(
  graph: ReadonlyMap<string, readonly string[]>,
  starts: readonly string[],
): { order: string[]; circle: string[] | null } {
  const cleared = new Set<string>();
  // A chain may be longer than the call stack is deep, so the walk keeps its own.
  const path = new Set<string>();
  const steps = starts.toReversed().map((name) => ({ name, isLeaving: false }));
  for (let step = steps.pop(); step; step = steps.pop()) {
    const { name, isLeaving } = step;
    if (isLeaving) {
      path.delete(name);
      cleared.add(name);
    } else if (path.has(name)) {
      return { order: [], circle: [...path, name].slice([...path].indexOf(name)) };
    } else if (!cleared.has(name)) {
      path.add(name);
      const leaders = (graph.get(name) ?? []).map((leader) => ({ name: leader, isLeaving: false }));
      steps.push({ name, isLeaving: true }, ...leaders);
    }
  }
  return { order: [...cleared], circle: null };
}

/** Null stands for a schedule that the caller may not see. */
export function circleHeld(circle: readonly (string | null)[]): Held {
  const names = circle.map((name) => (name === null ? "another schedule" : quote(name)));
  const message = `after makes a circle, in which none could begin: ${names.join(" after ")}. Take one of them out.`;
  return invalid("after", message);
}
