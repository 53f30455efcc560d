import type { Caller } from "../access/caller.js";
import type { Held } from "../base/held.js";
import type { Logger } from "../base/logger.js";
import type { Database } from "../db/database.js";
import type { Session } from "../db/session.js";
import type { Clock } from "../time/clock.js";
import type { Window } from "../time/windows/window.js";

/** All that `records/` needs from outside. It imports no other feature. */
export interface Environment {
  db: Database;
  clock: Clock;
  log: Logger;
  timing: Timing;
  dependents: Dependents;
  /** False while the clock may be far ahead, when all history would seem old. */
  trustsClock?: (session: Session) => Promise<boolean>;
}

/** Some of a collection's revisions, and a span of its records' times. */
export interface Region {
  collectionId: number;
  fromRevision: number;
  beforeRevision: number;
  from: number;
  to: number;
}

/** The filters and snapshots that rest on collections. */
export interface Dependents {
  /** Held while the collection cannot be deleted. */
  checkUnused(
    tx: Session,
    caller: Caller,
    collectionId: number,
    name: string,
  ): Promise<Held | null>;
  /** Held while the collection's history cannot be ended or shortened. */
  checkHistoryUnused(
    tx: Session,
    caller: Caller,
    collectionId: number,
    name: string,
  ): Promise<Held | null>;
  /** Called in the transaction that publishes a change to the collection's records. */
  noteChange(tx: Session, collectionId: number): Promise<void>;
  /** At least the snapshots that overlap the region. */
  snapshotsNear(tx: Session, region: Region): Promise<{ revision: number; window: Window }[]>;
  /** Those of the snapshots that have not been deleted. */
  remaining(session: Session, snapshotIds: string[]): Promise<Set<string>>;
}

/** Real milliseconds, also under a manual clock. */
export interface Timing {
  /** A write in slices that has been silent this long may be undone by the next writer. */
  lease: number;
  /** How long a writer waits for one other. Longer than a lease, so it outlasts a killed one. */
  patience: number;
  /** How long a replaced version stays for the readers that began before it was replaced. */
  grace: number;
}

export const TIMING: Timing = { lease: 5000, patience: 10_000, grace: 60_000 };
