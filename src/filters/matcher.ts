// Conditions are decided here and never in SQL, so both databases give the same answer.

import type { Json } from "../base/limits.js";
import { type Conditions, namedConditions, testFor } from "./condition.js";
import { type Doubt, type Doubts, heldFor } from "./doubts.js";
import type { Reading } from "./reading.js";

/** Whether a record's data meets the conditions. With no `reading`, only plain numbers are read. */
export function matcherFor(
  { where, whereAny }: Conditions,
  reading: Reading | null,
  onDoubt: Doubts["add"] = refuseToGuess,
): (data: Json) => boolean {
  /** Of the record at hand. They count only if no certain condition rules it out. */
  const doubts: Doubt[] = [];
  const tests = namedConditions({ where, whereAny }).map(({ condition, path }) =>
    testFor(condition, reading, (doubt) =>
      doubts.push({ ...doubt, field: condition.field, path: `${path}.field` }),
    ),
  );
  const [all, any] = [tests.slice(0, where.length), tests.slice(where.length)];

  return (data) => {
    doubts.length = 0;
    let matches = true;
    for (const test of all) {
      const before = doubts.length;
      if (test(data)) continue;
      if (doubts.length === before) return false;
      matches = false;
    }
    const beforeAny = doubts.length;
    let hasOne = any.length === 0;
    for (const test of any) {
      const before = doubts.length;
      if (!test(data)) continue;
      hasOne = true;
      if (doubts.length > before) continue;
      doubts.length = beforeAny;
      break;
    }
    if (!hasOne && doubts.length === beforeAny) return false;
    for (const doubt of doubts) {
      const first = doubts.find(({ field, kind }) => field === doubt.field && kind === doubt.kind);
      if (first === doubt) onDoubt(doubt);
    }
    return matches && hasOne;
  };
}

/** The same for data as JSON text. With no conditions, there is no test. */
export function textMatcherFor(
  ...given: Parameters<typeof matcherFor>
): ((data: string) => boolean) | undefined {
  const [{ where, whereAny }] = given;
  if (where.length + whereAny.length === 0) return undefined;
  // Built on first use, since a list of snapshots reads the records of few of them.
  let matches: ((data: Json) => boolean) | undefined;
  return (text) => (matches ??= matcherFor(...given))(JSON.parse(text));
}

/** A run is held before it gets here, but a cursor can carry it into another window. */
function refuseToGuess(doubt: Doubt): void {
  const held = heldFor(doubt);
  if (held) throw new Error(held.message);
}
