// The transaction in which jobs are added or cancelled: one of Duly's own, or the application's.
import { type RawBuilder, sql } from "kysely";
import { type Held, isHeld } from "../base/held.js";
import type { Transaction } from "../base/transaction.js";
import type { Session } from "../db/session.js";
import { type Change, transact } from "../scheduler/change/change.js";
import { type Environment, TOPIC } from "../scheduler/environment.js";
import { eventId } from "../scheduler/event.js";
import type { Schedule } from "../scheduler/model.js";
import type { EventKey } from "../scheduler/tables.js";

export interface Writer {
  tx: Session;
  /** A Held does not roll this transaction back, so what was written before it must be taken back. */
  isBorrowed: boolean;
  /** A condition for each write. Where it is false, `refusal` says why. */
  isUsable: RawBuilder<boolean>;
  refusal(): Promise<Held | null>;
  /** Tells the subscribers of these events, after the commit. */
  announce(schedule: Schedule, added: EventKey[], cancelled: EventKey[]): Promise<void>;
}

/** Where one call does its work. An application's transaction may see an earlier state, so it reads there too. */
export interface Access {
  read<Result>(work: (session: Session) => Promise<Result>): Promise<Result | Held>;
  /** The commit wakes the dispatchers. */
  write<Result>(work: (writer: Writer) => Promise<Result>): Promise<Result>;
}

export async function accessTo(
  environment: Environment,
  given: Transaction | null,
): Promise<Access | Held> {
  const { db } = environment;
  if (given === null) {
    return {
      read: (work) => work(db.read),
      write: (work) => transact(environment, (change) => work(own(change)), { repeated: true }),
    };
  }
  const borrowed = await db.borrow(given, TOPIC.dispatch);
  if (isHeld(borrowed)) return borrowed;
  const writer: Writer = {
    tx: borrowed.session,
    isBorrowed: true,
    isUsable: borrowed.isUsable,
    refusal: () => borrowed.refusal(),
    async announce(schedule, added, cancelled) {
      if (!db.broadcast.isWanted(TOPIC.events)) return;
      const ids = [...cancelled, ...added].map((key) => eventId(db.installation, schedule, key));
      await borrowed.publish(TOPIC.events, ids);
    },
  };
  return {
    read: async (work) => (await borrowed.refusal()) ?? work(borrowed.session),
    write: (work) => work(writer),
  };
}

function own(change: Change): Writer {
  change.wake(TOPIC.dispatch);
  return {
    tx: change.tx,
    isBorrowed: false,
    isUsable: sql`1 = 1`,
    refusal: async () => null,
    async announce(schedule, added, cancelled) {
      for (const key of [...cancelled, ...added]) change.announceEvent(schedule, key);
      change.afterCommit(() =>
        cancelled.forEach(() => change.environment.activity.emit("finished", "CANCELLED")),
      );
    },
  };
}
