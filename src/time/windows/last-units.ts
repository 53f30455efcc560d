/** Numbered units, such as days: [from, to). */
export interface UnitRange {
  readonly from: number;
  readonly to: number;
}

/** The last `count` units at unit `current`: with it, 7 on the 12th are the 6th through the 12th. */
export function lastUnits(current: number, count: number, includeCurrent: boolean): UnitRange {
  const to = includeCurrent ? current + 1 : current;
  return { from: to - count, to };
}
