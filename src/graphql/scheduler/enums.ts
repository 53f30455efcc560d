import { builder } from "../builder.js";

function describedEnum<Value extends string>(
  name: string,
  description: string,
  values: Record<Value, string>,
): ReturnType<typeof builder.enumType<string, Value[]>> {
  const configs = Object.entries<string>(values).map(
    ([value, meaning]) => [value, { value, description: meaning }] as const,
  );
  return builder.enumType(name, { description, values: Object.fromEntries(configs) }) as ReturnType<
    typeof describedEnum<Value>
  >;
}

export const CatchUpModeType = describedEnum(
  "CatchUpMode",
  "What becomes of triggers that a pause or an outage missed.",
  {
    REPLAY: "Each becomes an event, oldest first, with its own scheduled time.",
    FUTURE_ONLY: "All are skipped.",
    LATEST: "The newest replays, and the older ones are skipped.",
    ASK: "They stay undecided until a resume names another mode.",
  },
);

export const OverlapType = describedEnum(
  "Overlap",
  "What happens when an event is due while another is unfinished.",
  {
    QUEUE: "One at a time, in scheduled order. One that waits for a retry holds the rest.",
    SKIP: "An on-time trigger that finds an unfinished event is skipped. Other events queue.",
    ALLOW: "Side by side, up to the server's concurrency.",
  },
);

export const OnInterruptType = describedEnum(
  "OnInterrupt",
  "What becomes of an attempt that a crash, a shutdown or a lost lease cut short.",
  {
    FAIL: "The event fails, since its work may be half done. Only a person starts it again.",
    RETRY: "The event runs again, and that does not count against `maxAttempts`.",
  },
);

export const AnchorType = describedEnum(
  "Anchor",
  "Which of an event's times its window counts back from.",
  {
    SCHEDULED: "When it was due, so a late report still covers its own period.",
    ACTUAL: "When its first attempt began.",
  },
);

export const ScheduleStateType = describedEnum("ScheduleState", "Whether a schedule fires.", {
  ACTIVE: "It fires.",
  PAUSED: "A person stopped it. Nothing starts.",
  HELD: "Duly stopped it and needs a decision. Nothing starts.",
  ENDED: "No trigger is left, or a person ended it. Its pending events still run.",
});

export const HealthType = describedEnum(
  "Health",
  "How a schedule is doing. It has the first of STALLED, OVERDUE and FAILING that applies.",
  {
    OK: "None of the others applies.",
    FAILING: "It has the problem FAILED, or its latest attempt failed and a retry follows.",
    OVERDUE: "It has the problem OVERDUE, BEHIND or MISSED.",
    STALLED:
      "It has work to come, but no running server has its task, command or kind, or the clock is behind it.",
  },
);

export const OrderType = describedEnum("Order", "By scheduled time.", {
  OLDEST_FIRST: "Ascending.",
  NEWEST_FIRST: "Descending.",
});

export const TriggerOutcomeType = describedEnum("TriggerOutcome", "What became of a trigger.", {
  UPCOMING: "It is not due yet.",
  ON_TIME: "It was noticed within the grace, and became an event.",
  REPLAYED: "It was missed, and became an event later.",
  SKIPPED: "It was passed over, for its `skipReason`.",
  UNDECIDED: "It came due and waits for a resume.",
});

export const SkipReasonType = describedEnum("SkipReason", "Why a trigger was skipped.", {
  FUTURE_ONLY: "It was missed under that mode.",
  SUPERSEDED: "A newer one was missed too, under LATEST.",
  OUTSIDE_WINDOW: "It was older than `catchUpWindow`.",
  OVER_LIMIT: "It was not among the newest `catchUpLimit`.",
  OVERLAP: "An event was unfinished, under SKIP.",
  BY_HAND: "A person marked it with `skipTrigger`. It reads so from then on, even before its time.",
});

export const EventOriginType = describedEnum("EventOrigin", "How an event came to be.", {
  ON_TIME: "From a trigger that was noticed within the grace.",
  REPLAY: "From a missed trigger.",
  BACKFILL: "From `backfillSchedule`.",
  MANUAL: "From `runSchedule`, or a job from `enqueue`.",
});

export const EventStatusType = describedEnum("EventStatus", "Where an event stands.", {
  PENDING: "It waits to start, or for a retry.",
  RUNNING: "An attempt is under way, here or elsewhere.",
  SUCCEEDED: "An attempt succeeded.",
  FAILED: "It will not be tried again, unless someone retries it.",
  CANCELLED: "Someone cancelled it while it was pending.",
});
