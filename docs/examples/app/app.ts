// The application's background work. The web process, the worker and the tests all share it.
import { defineApp, defineTask } from "duly";
import { z } from "zod";

const mail = defineTask({
  payload: z.object({ to: z.email(), subject: z.string() }),
  run({ id, payload }, { log }) {
    // Call your mail service here, with `id` as its idempotency key.
    log(`Sending ${id} to ${payload.to}`);
    return payload.subject;
  },
});

const digest = defineTask({
  run: ({ scheduled }) => `The digest of ${scheduled}`,
});

export const app = defineApp({
  tasks: { mail, digest },
  groups: { mailService: { rate: 10, per: "1s" } },
  schedules: {
    welcome: { task: "mail", group: "mailService" },
    trialReminder: { task: "mail", group: "mailService" },
    digest: {
      task: "digest",
      cadence: { cron: "0 8 * * MON", timeZone: "Europe/Berlin" },
      catchUp: "LATEST",
    },
  },
});
