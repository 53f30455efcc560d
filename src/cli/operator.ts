// The commands with which a person looks after a running server. This file has only their flags;
// what they do is in operator/, which loads when one is run.
import { type Command, Option } from "commander";
import type { ServerCommand } from "./connect.js";
import {
  catchUpMode,
  oneOf,
  pendingOptions,
  type ServerFlags,
  someOf,
  urlOption,
  wholeNumber,
} from "./flags.js";
import { jsonOption } from "./output.js";

const STATES = ["ACTIVE", "PAUSED", "HELD", "ENDED"] as const;
const HEALTHS = ["OK", "FAILING", "OVERDUE", "STALLED"] as const;
const STATUSES = ["PENDING", "RUNNING", "SUCCEEDED", "FAILED", "CANCELLED"] as const;
const IF_EXISTS = ["KEEP", "REPLACE"] as const;
const KINDS = ["SCHEDULE", "GROUP", "FILTER", "COLLECTION", "TOKEN"] as const;
const PREFIX = ["--prefix <text>", 'the schedules whose names start so; "" is all'] as const;
const FROM = [
  "--from <time>",
  "due at or after this: 1h (ago), 2026-03-10T09:00:00Z, or a date or time with --time-zone",
] as const;
const TO = ["--to <time>", "due before this, written as for --from, or now"] as const;
const TIME_ZONE = ["--time-zone <zone>", "the zone of a date or a time with no offset"] as const;
const KEY = ["--key <text>", "the job with this key"] as const;
const DRY_RUN = ["--dry-run", "only list them"] as const;

const views = () => import("./operator/views.js");
const schedules = () => import("./operator/change-schedules.js");
const events = () => import("./operator/change-events.js");

/** A command that talks to a server. The first argument in `usage` is its subject, and a second comes as a flag. */
export function serverCommand<Flags, Subject>(
  program: Command,
  usage: string,
  description: string,
  load: () => Promise<ServerCommand<Flags, Subject>>,
): Command {
  const command = program.command(usage).description(description);
  return command
    .addOption(urlOption())
    .addOption(jsonOption())
    .action(async () => {
      const { runOnServer } = await import("./connect.js");
      const second = command.registeredArguments[1]?.name();
      const given = { ...command.opts(), ...(second && { [second]: command.args[1] }) };
      const flags = given as Flags & ServerFlags;
      await runOnServer(await load(), flags, command.processedArgs[0] as Subject);
    });
}

export function defineOperatorCommands(program: Command): void {
  defineViews(program);
  defineScheduleChanges(program);
  defineEventChanges(program);
}

function defineViews(program: Command): void {
  serverCommand(program, "status", "show what needs a person, and exit 1 if anything does", () =>
    import("./operator/status.js").then((module) => module.status),
  ).option(...PREFIX);
  serverCommand(program, "list", "list schedules, with health, last result and next trigger", () =>
    views().then((module) => module.list),
  )
    .option(...PREFIX)
    .option("--search <text>", "any part of a name or description")
    .option("--state <state>", "active, paused, held or ended", oneOf(STATES))
    .option("--health <healths>", "some of ok, failing, overdue and stalled", someOf(HEALTHS));
  serverCommand(program, "show <name>", "show a schedule, and its latest events and changes", () =>
    views().then((module) => module.show),
  );
  serverCommand(program, "events [name]", "list events, newest first", () =>
    views().then((module) => module.events),
  )
    .option(...PREFIX)
    .option(...FROM)
    .option(...TO)
    .option(...TIME_ZONE)
    .option(...KEY)
    .option("--upcoming", "list the jobs for later instead, soonest first")
    .option("--status <statuses>", "such as failed or pending,running", someOf(STATUSES))
    .option("--limit <n>", "how many to show", wholeNumber(1, 100_000), 20);
  serverCommand(program, "changes [name]", "list who changed what, newest first", () =>
    import("./operator/changes.js").then((module) => module.changes),
  )
    .option("--kind <kind>", "schedule, group, filter, collection or token", oneOf(KINDS))
    .option("--limit <n>", "how many to show", wholeNumber(1, 100_000), 20);
  serverCommand(program, "logs <name|id>", "print what the latest attempt printed", () =>
    import("./operator/logs.js").then((module) => module.logs),
  )
    .addOption(new Option("-f, --follow", "go on until the event has ended").conflicts("attempt"))
    .option("--attempt <n>", "an earlier attempt, counted from 1", wholeNumber(1, 1_000_000));
}

function defineScheduleChanges(program: Command): void {
  serverCommand(program, "pause [name]", "start nothing until a resume", () =>
    schedules().then((module) => module.pause),
  )
    .option(...PREFIX)
    .option("--note <text>", "why; with --prefix, a resume needs the same note")
    .option("--until <time>", "resume by itself: after 1h, or at 2026-03-10T09:00:00Z")
    .option(...TIME_ZONE);
  serverCommand(program, "resume [name]", "go on after a pause, a hold or an end", () =>
    schedules().then((module) => module.resume),
  )
    .option(...PREFIX)
    .option("--note <text>", "with --prefix, the note that they were paused with")
    .option("--mode <mode>", "for missed triggers: replay, latest or future-only", catchUpMode)
    .addOption(new Option("--dry-run", "only show what it would do").conflicts("prefix"));
  serverCommand(program, "skip <name> [instant]", "skip one trigger, by default the next", () =>
    import("./operator/skip.js").then((module) => module.skip),
  )
    .option("--undo", "take a skip back, by default the next one")
    .option(...TIME_ZONE);
  serverCommand(program, "run <name>", "run a schedule once, now", () =>
    schedules().then((module) => module.run),
  )
    .option("--wait", "show the log, and exit 1 unless the event succeeds")
    .option("--payload <json>", "in place of the schedule's own")
    .option("--key <text>", "the same key again gives the same event");
  serverCommand(program, "enqueue <name>", "give a schedule a job, for now or later", () =>
    import("./operator/enqueue.js").then((module) => module.enqueue),
  )
    .option("--payload <json>", "in place of the schedule's own")
    .option("--key <text>", "names the job, so that it is not added twice")
    .option("--at <time>", "when it is due: 2026-03-10T09:00:00Z, or a time with --time-zone")
    .addOption(new Option("--in <duration>", "due after this long, such as 11d").conflicts("at"))
    .option(...TIME_ZONE)
    .option("--if-exists <choice>", "keep or replace another job with the key", oneOf(IF_EXISTS))
    .addOption(
      new Option(
        "--jobs <file>",
        "a JSON list of { payload, at, key }, or - for standard input",
      ).conflicts(["payload", "key", "at", "in"]),
    );
  serverCommand(program, "backfill <name>", "run the past triggers that have no event", () =>
    schedules().then((module) => module.backfill),
  )
    .option(...FROM)
    .option(...TO)
    .option(...TIME_ZONE)
    .option("--dry-run", "only count them")
    .option("--yes", "go on, even where an earlier cadence has events in the range");
  const [cancelPending, keepPending] = pendingOptions();
  serverCommand(program, "end <name>", "stop a schedule for good, and keep its history", () =>
    schedules().then((module) => module.end),
  )
    .addOption(cancelPending)
    .addOption(keepPending);
  serverCommand(program, "delete <name>", "delete a schedule", () =>
    schedules().then((module) => module.remove),
  ).option("--with-history", "also where it has events, which are deleted too");
  serverCommand(program, "rewind", "take schedules back to now, after a clock that ran ahead", () =>
    schedules().then((module) => module.rewind),
  )
    .requiredOption(...PREFIX)
    .addOption(
      new Option("--discard-events", "let triggers that ran early run again").conflicts(
        "keepEvents",
      ),
    )
    .option("--keep-events", "do not run them again");
}

function defineEventChanges(program: Command): void {
  const define = (name: "retry" | "cancel" | "abort" | "dismiss", description: string): Command =>
    serverCommand(program, `${name} [name|id]`, description, () =>
      events().then((module) => module[name]),
    )
      .option(...PREFIX)
      .option(...KEY)
      .option(...FROM)
      .option(...TO)
      .option(...TIME_ZONE);
  define("retry", "try failed events again")
    .option("--now", "also start waiting retries at once")
    .option(...DRY_RUN);
  define("cancel", "cancel events that wait").option(...DRY_RUN);
  define("abort", "stop events that are running");
  define("dismiss", "accept failed events, and a schedule's problems").option(...DRY_RUN);
}
