import type { AttemptKey } from "../../actions/logs/attempt-logs.js";
import type { Attempt } from "../../scheduler/model.js";
import type { EventKey } from "../../scheduler/tables.js";
import { builder } from "../builder.js";
import type { Context } from "../context.js";

const LOGS_PER_READ = 50;

type Source = Attempt & { key: AttemptKey };

export function withLogKeys(event: EventKey, attempts: readonly Attempt[]): Source[] {
  const { scheduled, schedule_id, serial } = event;
  return attempts.map((attempt) => ({
    ...attempt,
    key: { scheduled, schedule_id, serial, attempt: attempt.number },
  }));
}

export const AttemptType = builder.objectRef<Source>("Attempt").implement({
  description: "One try at an event's action.",
  fields: (t) => ({
    number: t.exposeInt("number", { description: "Counts from 1." }),
    startedAt: t.expose("startedAt", { type: "DateTime" }),
    finishedAt: t.expose("finishedAt", { type: "DateTime", nullable: true }),
    error: t.exposeString("error", { nullable: true }),
    httpStatus: t.exposeInt("httpStatus", { nullable: true, description: "A webhook's answer." }),
    exitCode: t.int({
      nullable: true,
      description: "A command's. After a signal, 128 plus the signal's number.",
      resolve: ({ key }, _, { load, services }) =>
        load("exitCodes", key, (keys) => services.logs.exitCodes(keys)),
    }),
    log: t.string({
      nullable: true,
      description:
        "What a command or task has printed or logged so far: the first 8 KiB and the last 56 KiB. Null if that is nothing, and to a read-only token.",
      // A key of its own, so that each alias counts towards the reply's size.
      resolve: ({ key }, _, context) =>
        context.load("logs", { ...key }, (keys) => readLogs(context, keys)),
    }),
  }),
});

/** A few at a time, so that a reply that would be too large is refused before it is in memory. */
async function readLogs(context: Context, keys: AttemptKey[]): Promise<(string | null)[]> {
  const logs: (string | null)[] = [];
  while (logs.length < keys.length) {
    const share = keys.slice(logs.length, logs.length + LOGS_PER_READ);
    for (const log of await context.work(() => context.services.logs.read(context.caller, share))) {
      context.countBytes(log?.length ?? 0);
      logs.push(log);
    }
  }
  return logs;
}
