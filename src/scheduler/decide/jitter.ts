// The delay that `jitter` gives an event.
import { createHash } from "node:crypto";

/** From zero up to `jitterMs`, and the same on every server and after every restart. */
export function jitterDelay(name: string, scheduled: number, jitterMs: number): number {
  if (jitterMs === 0) return 0;
  return createHash("sha256").update(`${scheduled} ${name}`).digest().readUIntBE(0, 6) % jitterMs;
}
