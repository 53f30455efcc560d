// The commands that change schedules: pause, resume, run, backfill, end, delete and rewind.
import { createInterface } from "node:readline/promises";
import { ambiguous, type Held, invalid, isHeld, missing, quote } from "../../base/held.js";
import { AFTER_PAUSE_OF_MANY, afterPauseInWords, grouped, plural } from "../../base/words.js";
import type { CatchUpMode, Resumption } from "../../client/index.js";
import type { RemoteHeld, ServerCommand } from "../connect.js";
import { type PendingFlags, yesOrNo } from "../flags.js";
import {
  EXIT,
  type OutputOptions,
  printFailure,
  printNote,
  printResult,
  printWarnings,
  withProgress,
} from "../output.js";
import { printable } from "../printable.js";
import { follow } from "./logs.js";
import { nameOrPrefix, type PrefixFlags, serverNow } from "./select.js";
import { instant, readTime, type TimeFlags } from "./times.js";

interface NoteFlags extends PrefixFlags {
  note?: string;
}

const NO_NOTE = missing(
  "note",
  "With --prefix, give --note. A resume by prefix takes only the schedules that were paused with the same note.",
);

type BulkResult =
  | { __typename: "BulkChanges"; changed: number; held: string[] }
  | ({ __typename: "Held" } & RemoteHeld);

function printBulk(
  result: BulkResult,
  flags: OutputOptions,
  verb: string,
  ending = ".",
): RemoteHeld | void {
  if (result.__typename === "Held") return result;
  printResult(result, flags, ({ changed }) => `${verb} ${plural(changed, "schedule")}${ending}`);
  if (result.held.length === 0) return;
  process.exitCode = EXIT.held;
  printNote(`These need a decision, and are as they were: ${result.held.map(quote).join(", ")}.`);
}

export const pause: ServerCommand<NoteFlags & TimeFlags, string | undefined> = async (
  client,
  flags,
  name,
) => {
  const which = nameOrPrefix(name, flags);
  if (isHeld(which)) return which;
  const { note } = flags;
  const until =
    flags.until === undefined ? null : readTime("until", flags, await serverNow(client));
  if (isHeld(until)) return until;
  if ("prefix" in which) {
    if (note === undefined) return NO_NOTE;
    const paused = client.pauseSchedules({ ...which, note, until });
    const ending = until === null ? "." : ` until ${instant(until)}. ${AFTER_PAUSE_OF_MANY}`;
    return printBulk(await withProgress("Pausing", paused), flags, "Paused", ending);
  }
  const schedule = await client.pauseSchedule({ ...which, note, until });
  if (schedule.__typename === "Held") return schedule;
  printResult(schedule, flags, ({ resumesAt, definition }) => {
    const ending = resumesAt
      ? ` until ${instant(resumesAt)}. ${afterPauseInWords(definition)}`
      : ".";
    return printable(`Paused ${schedule.name}${ending}`);
  });
};

interface ResumeFlags extends NoteFlags {
  mode?: CatchUpMode;
  dryRun?: true;
}

export const resume: ServerCommand<ResumeFlags, string | undefined> = async (
  client,
  flags,
  name,
) => {
  const which = nameOrPrefix(name, flags);
  if (isHeld(which)) return which;
  const { note, mode, dryRun } = flags;
  if ("prefix" in which) {
    if (note === undefined) return NO_NOTE;
    const result = await withProgress("Resuming", client.resumeSchedules({ ...which, note, mode }));
    if (result.__typename !== "Held" && result.changed + result.held.length === 0) {
      printNote(
        `None under that prefix is paused with the note ${quote(note)}. See duly list --state paused, and duly show for a note.`,
      );
    }
    return printBulk(result, flags, "Resumed");
  }
  if (note !== undefined) return invalid("note", "--note goes with --prefix. Leave it out.");
  const request = dryRun ? client.previewResume : client.resumeSchedule;
  const result = await withProgress("Resuming", request({ ...which, mode }));
  if (result.__typename === "Held") return result;
  printResult(result, flags, () => `${dryRun ? "Would resume" : "Resumed"} ${inWords(result)}`);
};

function inWords({ schedule, replayed, skipped, waiting, next }: Resumption): string {
  const counts = `${grouped(replayed)} to replay, ${grouped(skipped)} skipped, ${grouped(waiting)} already waiting`;
  return `${printable(schedule.name)}: ${counts}.${next ? ` Next: ${instant(next)}.` : ""}`;
}

interface RunFlags {
  wait?: true;
  payload?: string;
  key?: string;
}

export const run: ServerCommand<RunFlags> = async (client, flags, name) => {
  const given = readPayload(flags.payload);
  if (isHeld(given)) return given;
  const event = await client.runSchedule({ name, key: flags.key, ...given });
  if (event.__typename === "Held") return event;
  if (!flags.wait) return printResult(event, flags, ({ id }) => id);
  const ended = await follow(client, event.id, flags, 1);
  if (flags.json) {
    const whole = { ...(await client.event({ id: event.id })), attempts: ended.attempts };
    printResult(whole, flags, String);
  }
  if (ended.status === "SUCCEEDED") return;
  printFailure(`${event.id} ${ended.status === "FAILED" ? "failed" : "was cancelled"}.`);
};

export function readPayload(json: string | undefined): { payload?: unknown } | Held {
  try {
    return json === undefined ? {} : { payload: JSON.parse(json) };
  } catch {
    return invalid("payload", `--payload is not JSON. Put it in single quotes: '{"customer":7}'.`);
  }
}

interface BackfillFlags extends TimeFlags {
  dryRun?: true;
  yes?: true;
}

export const backfill: ServerCommand<BackfillFlags> = async (client, flags, name) => {
  const now = await serverNow(client);
  const from = readTime("from", flags, now);
  if (isHeld(from)) return from;
  const to = readTime("to", flags, now);
  if (isHeld(to)) return to;
  const preview = await withProgress("Counting", client.previewBackfill({ name, from, to }));
  if (preview.__typename === "Held") return preview;
  printWarnings(preview.warnings);
  const events = plural(preview.created, "event");
  const mayRepeatWork =
    preview.warnings.some(({ code }) => code === "OTHER_CADENCE") && preview.created > 0;
  if (mayRepeatWork && !flags.dryRun && !flags.yes && !(await confirm(`Create ${events}?`))) {
    return ambiguous("yes", `Nothing was created. To create ${events} all the same, add --yes.`);
  }
  const result = flags.dryRun
    ? preview
    : await withProgress(
        `Creating ${events}`,
        client.backfillSchedule({ name, from, to, allowRepeats: mayRepeatWork }),
      );
  if (result.__typename === "Held") return result;
  printResult(result, flags, ({ created, existing }) => {
    const verb = flags.dryRun ? "Would create" : "Created";
    return `${verb} ${plural(created, "event")}. ${plural(existing, "trigger")} had one already.`;
  });
};

/** Where no person is there to ask, the answer is no. */
async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    lines.once("close", () => resolve(""));
    lines.question(`${question} [y/N] `).then(resolve, () => resolve(""));
  });
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}

export const end: ServerCommand<PendingFlags> = async (client, flags, name) => {
  const cancelPending = yesOrNo(flags.cancelPending, flags.keepPending);
  const schedule = await withProgress("Ending", client.endSchedule({ name, cancelPending }));
  if (schedule.__typename === "Held") return schedule;
  printResult(schedule, flags, () => `Ended ${printable(name)}.`);
};

export const remove: ServerCommand<{ withHistory?: true }> = async (client, flags, name) => {
  const { withHistory } = flags;
  const deletion = await withProgress("Deleting", client.deleteSchedule({ name, withHistory }));
  if (deletion.__typename === "Held") return deletion;
  printResult(deletion, flags, () => `Deleted ${printable(name)}.`);
};

interface RewindFlags {
  prefix: string;
  discardEvents?: true;
  keepEvents?: true;
}

export const rewind: ServerCommand<RewindFlags> = async (client, flags) => {
  const discardEvents = yesOrNo(flags.discardEvents, flags.keepEvents);
  const rewound = client.rewindSchedules({ prefix: flags.prefix, discardEvents });
  return printBulk(await withProgress("Rewinding", rewound), flags, "Rewound");
};
