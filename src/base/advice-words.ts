// Which settings suit which job. The Held for a missing catchUp and the console's editor give this
// advice, and a test keeps the table in docs/choosing.md the same.

type Row = [job: string, catchUp: string, overlap: string, onInterrupt: string, also: string];

const ROWS: Row[] = [
  [
    "Bills",
    "REPLAY",
    "QUEUE",
    "RETRY",
    "Give the event's id to the payment provider as its idempotency key.",
  ],
  [
    "Payouts",
    "REPLAY",
    "QUEUE",
    "FAIL",
    "Set maxAttempts to 1, unless the bank recognises a repeat.",
  ],
  ["Reminders", "REPLAY", "QUEUE", "RETRY", "Set catchUpWindow if a very late one is of no use."],
  [
    "Reports",
    "REPLAY",
    "QUEUE",
    "RETRY",
    "Set anchor to SCHEDULED, so that a late one has its own period.",
  ],
  [
    "Syncs",
    "LATEST",
    "QUEUE",
    "RETRY",
    "Set coverFrom, so that one run covers all that was missed.",
  ],
  [
    "Cache refreshes",
    "LATEST",
    "SKIP",
    "RETRY",
    "Set succeedWithin to hear of a cache that stays stale.",
  ],
  ["Backups", "LATEST", "SKIP", "RETRY", "Set a timeout that is longer than the backup takes."],
];

export const ADVICE_BY_JOB = ROWS.map(([job, catchUp, overlap, onInterrupt, also]) => ({
  job,
  settings: { catchUp, overlap, onInterrupt },
  also,
}));

/** Each goes on from "It suits". */
export const CATCH_UP_SUITS = {
  REPLAY: "bills, payouts, reminders and reports",
  LATEST: "cache refreshes, backups, and syncs that have coverFrom",
  FUTURE_ONLY: "only work that is worse late than never",
  ASK: "work that a person should judge each time",
};
