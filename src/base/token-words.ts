// A tenant's limits in words, for the command line and the console.
import { plural } from "./words.js";

interface Limits {
  group: string | null;
  maxSchedules: number | null;
  minInterval: string | null;
}

/** Null where the token has none. */
export function limitsInWords({ group, maxSchedules, minInterval }: Limits): string | null {
  const parts = [
    group !== null && `group ${group}`,
    maxSchedules !== null && `at most ${plural(maxSchedules, "schedule")}`,
    minInterval !== null && `triggers ${minInterval} apart`,
  ];
  return parts.filter(Boolean).join(", ") || null;
}
