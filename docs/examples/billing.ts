// Monthly billing from an application's own table of subscriptions. docs/billing.md explains it.
import { PermanentError, type TaskEvent } from "duly";
import type { Client, ScheduleInput } from "duly/client";

/** A row of the table. A customer who comes back gets a new one. */
export interface Subscription {
  id: string;
  timeZone: string;
  signedUpAt: Date;
  /** At the sign-up, or after a trial. Later bills keep its local day and time. */
  firstBillAt: Date;
  /** A period that begins after this is not billed. It may be in the future. */
  endsAt: Date | null;
}

const MOST_IN_A_SAVE = 1000;

function scheduleOf(row: Subscription): ScheduleInput {
  return {
    name: `billing/${row.id}`,
    cadence: {
      repeat: { every: 1, unit: "MONTH" },
      start: row.firstBillAt,
      end: row.endsAt,
      timeZone: row.timeZone,
      closed: { weekdays: ["SATURDAY", "SUNDAY"], move: "NEXT" },
    },
    // The ledger begins strictly after this, so a bill at the very sign-up is in it.
    since: new Date(row.signedUpAt.getTime() - 1000),
    catchUp: "REPLAY",
    group: "payments",
    action: { task: "charge" },
    payload: { subscription: row.id },
    succeedWithin: "3d",
  };
}

/** Makes Duly match these rows, and returns why it could not for some. Safe to repeat. */
export async function reconcile(client: Client, rows: Subscription[]): Promise<string[]> {
  const inputs: ScheduleInput[] = [];
  for (const row of rows) {
    const input = scheduleOf(row);
    // One that ended in its trial has no trigger, so there is no cadence to save.
    if (row.endsAt && row.endsAt < row.firstBillAt)
      await client.endSchedule({ name: input.name, cancelPending: true });
    else inputs.push(input);
  }
  return save(client, inputs);
}

/** A save is all or nothing, so a held one is halved until the row at fault stands alone. */
async function save(client: Client, inputs: ScheduleInput[]): Promise<string[]> {
  if (inputs.length <= MOST_IN_A_SAVE) {
    const result = await client.saveSchedules({ inputs });
    if (result.__typename !== "Held") {
      // A save reopens no schedule that was ended, so such a row would go unbilled in silence.
      const endless = inputs.flatMap(({ cadence }, at) => (cadence.end ? [] : `inputs.${at}`));
      return result.warnings
        .filter(({ code, field }) => code === "STILL_ENDED" && endless.includes(field ?? ""))
        .map(({ message }) => message);
    }
    if (inputs.length <= 1) return [result.message];
  }
  const half = Math.ceil(inputs.length / 2);
  return [
    ...(await save(client, inputs.slice(0, half))),
    ...(await save(client, inputs.slice(half))),
  ];
}

export interface Application {
  findSubscription(id: string): Promise<Subscription>;
  /** Calls the provider, which must take the same key only once. */
  pay(bill: {
    subscription: Subscription;
    period: Date;
    key: string;
  }): Promise<"paid" | "declined">;
}

export function chargeTask(application: Application) {
  return async (event: TaskEvent<{ subscription: string }>): Promise<string> => {
    const subscription = await application.findSubscription(event.payload.subscription);
    const period = new Date(event.nominal ?? event.scheduled);
    // The table may be ahead of Duly, as when someone cancels during an outage.
    if (subscription.endsAt && period > subscription.endsAt) return "not owed";
    const key = `${subscription.id}/${period.toISOString()}`;
    const result = await application.pay({ subscription, period, key });
    if (result === "declined") throw new PermanentError("The card was declined");
    return result;
  };
}
