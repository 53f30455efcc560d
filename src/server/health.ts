import { unlessSlower } from "../base/timeout.js";
import type { Services } from "../app/services.js";
import { type Reply, textReply } from "./reply.js";

/** A locked or silent database takes longer than this to fail, and a probe will not wait. */
const CHECK_TIMEOUT_MS = 2000;

/** Why the server is not ready, or null. It names no file or host, since anyone may ask. */
export type Readiness = () => Promise<string | null>;

export function createReadiness({ db, scheduler }: Services): Readiness {
  return async () => {
    const check = db.check().then(() => true);
    const isWritable = await unlessSlower(CHECK_TIMEOUT_MS, check).catch(() => false);
    if (!isWritable) return "the database cannot be written";
    return scheduler.ready() ? null : "the scheduler is not running";
  };
}

export async function readinessReply(readiness: Readiness): Promise<Reply> {
  const fault = await readiness();
  return fault === null ? textReply(200, "ready") : textReply(503, `not ready: ${fault}`);
}
