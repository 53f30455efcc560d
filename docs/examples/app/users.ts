// What happens to a user's mail when they sign up, and when they pay.
import type { DulyFor, Transaction } from "duly";
import type { app } from "./app.js";

type Duly = DulyFor<typeof app>;

export async function startTrial(duly: Duly, to: string, tx?: Transaction): Promise<void> {
  await duly.enqueue("welcome", { to, subject: "Welcome" }, { tx });
  const reminder = { to, subject: "Your trial ends soon" };
  await duly.enqueue("trialReminder", reminder, { in: "11d", key: to, tx });
}

export async function endTrial(duly: Duly, to: string, tx?: Transaction): Promise<void> {
  await duly.cancel("trialReminder", to, { tx });
}
