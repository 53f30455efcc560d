import { createHash, randomInt } from "node:crypto";

/** `DULY_TEST_SEED` repeats a run's choices. The timing between processes cannot be repeated. */
export const chooseSeed = () => process.env.DULY_TEST_SEED ?? String(randomInt(2 ** 32));

export type Random = ReturnType<typeof randomFrom>;

/** Each name gives a stream of its own, so one actor's choices do not depend on another's pace. */
export function randomFrom(seed: string, name: string) {
  let drawn = 0;
  const next = () =>
    createHash("sha256").update(`${seed}/${name}/${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  return {
    chance: (probability: number) => next() < probability,
    between: (low: number, high: number) => low + next() * (high - low),
    pick: <T>(choices: readonly T[]) => choices[Math.floor(next() * choices.length)],
  };
}
