export interface Capacity {
  /** Slots for any schedule. */
  free: number;
  /** Slots for schedules with nothing running here. Never fewer than `free`. */
  freeForIdle: number;
}

export interface Claimant {
  running: number;
  wants: number;
}

/** After this long, an attempt beyond its schedule's first no longer keeps idle schedules waiting. */
export const SLOW_ATTEMPT_MS = 500;

/** `slowExtras` counts those attempts, so that one hanging ALLOW schedule cannot stop all others. */
export function capacityOf(concurrency: number, running: number, slowExtras: number): Capacity {
  return {
    free: Math.max(0, concurrency - running),
    freeForIdle: Math.max(0, concurrency - running + slowExtras),
  };
}

/** Deals slots one at a time, in the order given, to those with nothing running first. */
export function dealSlots(
  { free, freeForIdle }: Capacity,
  claimants: readonly Claimant[],
): number[] {
  const hands = claimants.map((claimant) => ({ ...claimant, dealt: 0 }));
  let total = 0;
  for (const hand of hands) {
    if (hand.running > 0 || hand.wants === 0 || total >= freeForIdle) continue;
    hand.dealt++;
    total++;
  }
  for (let open = hands; open.length > 0 && total < free;) {
    open = open.filter((hand) => hand.dealt < hand.wants).slice(0, free - total);
    for (const hand of open) hand.dealt++;
    total += open.length;
  }
  return hands.map((hand) => hand.dealt);
}
