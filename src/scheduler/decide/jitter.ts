// The delay that `jitter` gives an event.
import { createHash } from "node:crypto";

/**
 * A delay from zero up to `jitterMs`, which is the same on every server and after every restart.
 */
export function jitterDelay(name: string, scheduled: number, jitterMs: number): number {
  if (jitterMs === 0) return 0;
  return createHash("sha256").update(`${scheduled} ${name}`).digest().readUIntBE(0, 6) % jitterMs;
}
