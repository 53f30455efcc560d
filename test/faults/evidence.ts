// Everything that the checker is given. Times are epoch milliseconds on the test's own clock, which
// is also the database's; those that Duly reports stay ISO text.

export interface Plan {
  name: string;
  catchUp: "REPLAY" | "FUTURE_ONLY" | "LATEST";
  overlap: "QUEUE" | "SKIP" | "ALLOW";
  group?: string;
  after?: string[];
  /** With 1, an interrupted event fails and must not begin again. */
  maxAttempts?: 1;
  /** The receiver answers 202, and finishes the attempt later by its token. */
  deferred?: true;
}

/** A trigger at each multiple of `seconds` since the epoch, up to `end`. */
export interface Rhythm {
  seconds: number;
  end?: number;
}

/** A request that set a value, or may have. One that was held set nothing, and is left out. */
export interface Write<Value> {
  value: Value;
  sentAt: number;
  endedAt: number;
  /** False if it ended in an error, which may have come after the commit. */
  confirmed: boolean;
}

/** What a read made straight after a pause returned showed as still pending. */
export interface PauseSighting {
  pausedAt: number;
  seenAt: number;
  pending: { id: string; attempts: number }[];
}

/** What the operators did to one schedule. */
export interface History {
  plan: Plan;
  rhythms: Write<Rhythm>[];
  paused: Write<boolean>[];
  sightings: PauseSighting[];
}

/** One request, as the receiver saw it. */
export interface Delivery {
  id: string;
  schedule: string;
  scheduled: string;
  attempt: number;
  arrivedAt: number;
  /** For a deferred one, when its finish was first sent. */
  answeredAt: number | null;
  /** When it was answered, or its sender hung up. */
  closedAt: number | null;
  status: number;
}

export interface Attempt {
  number: number;
  startedAt: string;
  error: string | null;
  httpStatus: number | null;
}

export interface StoredEvent {
  id: string;
  scheduled: string;
  origin: string;
  status: string;
  attempts: Attempt[];
}

export interface StoredTrigger {
  scheduled: string;
  outcome: string;
  skipReason: string | null;
  event: { id: string } | null;
}

/** What Duly says of one schedule at the end. Both lists are oldest first. */
export interface Account {
  tally: { onTime: number; replayed: number; skipped: number; undecided: number };
  triggers: StoredTrigger[];
  events: StoredEvent[];
}

export interface Evidence extends History, Account {
  deliveries: Delivery[];
  /** The times at which some server was frozen. */
  freezes: { from: number; to: number }[];
}
