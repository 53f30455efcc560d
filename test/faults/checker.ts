// Judges one schedule from the operators' history, the receiver's log and Duly's own account.
// It shares no code with Duly. Where requests raced, it accepts any order that they could have had.
import type { Evidence, Rhythm, Write } from "./evidence.js";

export interface Violation {
  rule: keyof typeof RULES;
  schedule: string;
  detail: string;
}

/** A server estimates the database's time, and is wrong by up to a round trip. */
const CLOCK_SLACK_MS = 250;
/** A commit can still be on its way when the request that sent it has failed. */
const DOUBT_MS = 3000;

/** No server ends another's attempt sooner than this after it began. */
const LEASE_MS = 28_000;
/** A server that wakes needs a moment to stop the attempts that it has lost. */
const WAKING_MS = 2000;

const iso = (time: number) => new Date(time).toISOString();

/** Every value that may have been in force at some moment from `from` to `to`. */
function possible<Value>(writes: Write<Value>[], from: number, to: number): Value[] {
  const inForceBefore = writes.filter(({ confirmed, endedAt }) => confirmed && endedAt < from);
  const lastSent = Math.max(...inForceBefore.map(({ sentAt }) => sentAt));
  return writes
    .filter(({ sentAt }) => sentAt <= to)
    .filter(({ confirmed, endedAt }) => endedAt + (confirmed ? 0 : DOUBT_MS) >= lastSent)
    .map(({ value }) => value);
}

const around = <Value>(writes: Write<Value>[], time: number) =>
  possible(writes, time - CLOCK_SLACK_MS, time + CLOCK_SLACK_MS);

const firesAt = (time: number) => (rhythm: Rhythm) =>
  time % (rhythm.seconds * 1000) === 0 && time <= (rhythm.end ?? Infinity);

function repeated(keys: string[]): string[] {
  const seen = new Set<string>();
  return keys.filter((key) => seen.size === seen.add(key).size);
}

const RULES = {
  *"trigger lost"({ rhythms, triggers }: Evidence) {
    const listed = new Set(triggers.map(({ scheduled }) => Date.parse(scheduled)));
    const first = Math.ceil((rhythms[0].endedAt + CLOCK_SLACK_MS) / 1000) * 1000;
    const last = Math.max(...rhythms.map(({ value }) => value.end ?? 0));
    for (let time = first; time <= last; time += 1000) {
      if (!listed.has(time) && around(rhythms, time).every(firesAt(time))) yield iso(time);
    }
  },

  *"trigger invented"({ rhythms, triggers }: Evidence) {
    for (const { scheduled } of triggers) {
      const time = Date.parse(scheduled);
      if (!around(rhythms, time).some(firesAt(time))) yield scheduled;
    }
  },

  *"trigger recorded twice"({ triggers, events }: Evidence) {
    yield* repeated(triggers.map(({ scheduled }) => scheduled));
    yield* repeated(events.map(({ scheduled }) => scheduled));
  },

  *"trigger skipped without cause"({ plan, paused, triggers }: Evidence) {
    const whenMissed = { REPLAY: null, FUTURE_ONLY: "FUTURE_ONLY", LATEST: "SUPERSEDED" };
    for (const { scheduled, outcome, skipReason } of triggers) {
      if (outcome !== "SKIPPED" || (skipReason === "OVERLAP" && plan.overlap === "SKIP")) continue;
      const wasMissed = around(paused, Date.parse(scheduled)).includes(true);
      if (!wasMissed || skipReason !== whenMissed[plan.catchUp]) yield `${scheduled} ${skipReason}`;
    }
  },

  *"trigger on time during a pause"({ paused, triggers }: Evidence) {
    for (const { scheduled, outcome } of triggers) {
      const wasMissed = !around(paused, Date.parse(scheduled)).includes(false);
      if (wasMissed && outcome === "ON_TIME") yield scheduled;
    }
  },

  *"tally differs from the ledger"({ tally, triggers }: Evidence) {
    const outcomes = { onTime: "ON_TIME", replayed: "REPLAYED", skipped: "SKIPPED" };
    for (const [key, outcome] of Object.entries(outcomes)) {
      const listed = triggers.filter((trigger) => trigger.outcome === outcome).length;
      if (tally[key] !== listed) yield `${key} is ${tally[key]}, and ${listed} are listed`;
    }
    if (tally.undecided !== 0) yield `${tally.undecided} are still undecided`;
  },

  *"ledger differs from the events"({ triggers, events }: Evidence) {
    const origins = { ON_TIME: "ON_TIME", REPLAYED: "REPLAY" };
    const fired = triggers
      .filter(({ outcome }) => outcome !== "SKIPPED")
      .map(({ scheduled, outcome, event }) => `${scheduled} ${origins[outcome]} ${event?.id}`);
    const stored = events.map(({ scheduled, origin, id }) => `${scheduled} ${origin} ${id}`);
    yield* fired.filter((each) => !stored.includes(each)).map((each) => `no event for ${each}`);
    yield* stored.filter((each) => !fired.includes(each)).map((each) => `no trigger for ${each}`);
  },

  *"event not finished"({ plan, events, deliveries }: Evidence) {
    for (const { id, status, attempts } of events) {
      const mayFail = attempts.some(
        ({ httpStatus, error }) => httpStatus === 500 || error?.includes("may be half done"),
      );
      if (plan.maxAttempts === 1 && status === "FAILED" && mayFail) continue;
      // `after-checker.ts` judges whether it had a cause.
      if (plan.after && status === "FAILED" && attempts.length === 0) continue;
      const accepted = deliveries.some(
        (each) => each.id === id && each.status < 300 && each.answeredAt !== null,
      );
      if (status !== "SUCCEEDED") yield `${id} is ${status}`;
      else if (!accepted) yield `${id} succeeded, but the receiver never accepted it`;
    }
  },

  *"attempt delivered twice"({ deliveries }: Evidence) {
    yield* repeated(deliveries.map(({ id, attempt }) => `${id} attempt ${attempt}`));
  },

  *"begun twice under FAIL"({ plan, events, deliveries }: Evidence) {
    if (plan.maxAttempts !== 1) return;
    yield* repeated(deliveries.map(({ id }) => id));
    yield* events.filter(({ attempts }) => attempts.length > 1).map(({ id }) => id);
  },

  *"two attempts at once"({ deliveries, freezes }: Evidence) {
    const previous = new Map<string, Evidence["deliveries"][number]>();
    for (const delivery of deliveries) {
      const { id, attempt, arrivedAt } = delivery;
      const other = previous.get(id);
      previous.set(id, delivery);
      if (!other || (other.closedAt ?? Infinity) <= arrivedAt) continue;
      if (freezes.some(({ from, to }) => from <= arrivedAt && arrivedAt <= to + WAKING_MS))
        continue;
      yield `${id} attempt ${attempt} arrived ${iso(arrivedAt)}, while attempt ${other.attempt} was open`;
    }
  },

  *"delivery not on record"({ events, deliveries }: Evidence) {
    for (const { id, scheduled, attempt } of deliveries) {
      const event = events.find((each) => each.id === id && each.scheduled === scheduled);
      if (!event?.attempts.some(({ number }) => number === attempt)) {
        yield `${id} for ${scheduled}, attempt ${attempt}`;
      }
    }
  },

  // The receiver gives each attempt number a status of its own, so a result shows whose it is.
  *"result taken from another attempt"({ events, deliveries }: Evidence) {
    for (const { id, status, attempts } of events) {
      for (const { number, httpStatus, error } of attempts) {
        const given = deliveries.find((each) => each.id === id && each.attempt === number)?.status;
        const decided = status === "SUCCEEDED" && number === attempts.length;
        if (decided !== (error === null) && status === "SUCCEEDED") {
          yield `${id} succeeded after ${attempts.length} attempts, but attempt ${number} has error ${error}`;
        } else if (given === 202 && httpStatus === null) {
          // Its finish overtook the 202.
        } else if ((decided || httpStatus !== null) && httpStatus !== given) {
          yield `${id} attempt ${number} has status ${httpStatus}, and the receiver gave ${given}`;
        }
      }
    }
  },

  *"time not the database's"({ events, deliveries }: Evidence) {
    for (const { id, scheduled, attempt, arrivedAt } of deliveries) {
      const started = events.find((each) => each.id === id)?.attempts[attempt - 1]?.startedAt;
      const latest = arrivedAt + CLOCK_SLACK_MS;
      if (started && (started < scheduled || Date.parse(started) > latest)) {
        yield `${id} was due ${scheduled}, began ${started} and arrived ${iso(arrivedAt)}`;
      }
    }
  },

  // An attempt that lost its lease may arrive at any time, so only the last one counts as the end.
  *"QUEUE order broken"({ plan, events, deliveries }: Evidence) {
    if (plan.overlap === "ALLOW") return;
    for (const [index, later] of events.slice(1).entries()) {
      const { id, attempts } = events[index];
      const end = deliveries.find((each) => each.id === id && each.attempt === attempts.length);
      const begin = deliveries.find((each) => each.id === later.id);
      // Under FAIL the queue moves on once the lease has ended, whatever became of the attempt.
      const endedAt =
        plan.maxAttempts === 1
          ? Math.min(end?.closedAt ?? 0, Date.parse(attempts[0]?.startedAt) + LEASE_MS)
          : (end?.answeredAt ?? Infinity);
      if (begin && begin.arrivedAt < endedAt) {
        yield `${later.id} for ${later.scheduled} arrived before ${id} was done`;
      }
    }
  },

  *"started after a pause returned"({ paused, sightings, events }: Evidence) {
    for (const { id, attempts } of events) {
      for (const { number, startedAt } of attempts) {
        const mayRun = around(paused, Date.parse(startedAt)).includes(false);
        if (!mayRun) yield `${id} attempt ${number} began ${startedAt}`;
      }
    }
    // A claim that overtakes a pause bears an earlier time, but is not yet visible after the pause.
    for (const { pausedAt, seenAt, pending } of sightings) {
      if (possible(paused, pausedAt + 1, seenAt).includes(false)) continue;
      for (const { id, attempts } of pending) {
        const next = events.find((each) => each.id === id)?.attempts[attempts];
        if (next && Date.parse(next.startedAt) < pausedAt - CLOCK_SLACK_MS) {
          yield `${id} attempt ${next.number} was committed after the pause of ${iso(pausedAt)}`;
        }
      }
    }
  },
};

export function check(evidence: Evidence): Violation[] {
  const schedule = evidence.plan.name;
  return (Object.keys(RULES) as Violation["rule"][]).flatMap((rule) =>
    [...RULES[rule](evidence)].map((detail) => ({ rule, schedule, detail })),
  );
}
