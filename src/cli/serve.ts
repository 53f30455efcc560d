import { type Command, Option } from "commander";
import { ALERT_FORMATS } from "../alerts/format-names.js";
import type { ServeOptions } from "./run-server.js";
import { wholeNumber } from "./flags.js";
import { dbOption } from "./output.js";

const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"];

const VARIABLES_HELP = `
Secrets have no flag, since other users can read a command line:
  DULY_TOKEN          the bearer token with full access
  DULY_READ_TOKEN     the bearer token that can only read
  DULY_SMTP           the mail server of the email action, as an smtp:// URL
  DULY_NOTIFY_SECRET  signs the webhooks sent to --notify
  DULY_NOTIFY_AUTHORIZATION
                      the Authorization header to send to --notify`;

export function defineServe(program: Command): void {
  const command = program
    .command("serve")
    .description("run the schedules, and serve the API, the playground and the console")
    .addHelpText("after", VARIABLES_HELP);
  const options = [
    dbOption(),
    flag("--host <address>", "the address to listen on").default("127.0.0.1"),
    flag("--port <number>", "the port, or 0 for any free one")
      .argParser(wholeNumber(0, 65_535))
      .default(4000),
    flag("--tasks <folder>", "a folder of .js, .mjs and .ts task files"),
    flag("--task-memory <size>", "the memory that a task's process may use").default("1GiB"),
    flag("--commands <folder>", "a folder of executable files, in any language"),
    flag("--clock <instant>", "start a manual clock at this time, for tests"),
    flag("--concurrency <number>", "how many attempts run at once")
      .argParser(wholeNumber(1, 10_000))
      .default(16),
    flag("--keep <duration>", "prune history older than this, such as 90d"),
    flag("--notify <url>", "send alerts to this webhook, chat or mail server").argParser(urls),
    flag("--notify-format <format>", "the format for URLs that name none")
      .choices(ALERT_FORMATS)
      .default("duly"),
    flag("--notify-log-lines <number>", "quote the end of a failed attempt's log in its alert")
      .argParser(wholeNumber(0, 1000))
      .default(0),
    flag("--allow-host <hosts>", "private hosts that webhooks may reach").argParser(list),
    flag("--allow-origin <origins>", "origins whose pages may call the API").argParser(list),
    flag("--log-level <level>", "the least level to log").choices(LOG_LEVELS).default("info"),
    flag(
      "--shutdown-timeout <duration>",
      "how long running attempts get to finish (default: 10s, and no limit under onInterrupt: FAIL)",
    ),
  ];
  for (const option of options) command.addOption(option);

  command.action(async (flags: ServeOptions) => {
    const { runServer } = await import("./run-server.js");
    const { withholdFromChildren } = await import("../actions/processes.js");
    if (signsInWithVariable(flags.db)) withholdFromChildren("PGPASSWORD");
    await runServer({
      ...flags,
      token: process.env.DULY_TOKEN,
      readToken: process.env.DULY_READ_TOKEN,
      smtp: process.env.DULY_SMTP,
      notifySecret: process.env.DULY_NOTIFY_SECRET,
      notifyAuthorization: process.env.DULY_NOTIFY_AUTHORIZATION,
    });
  });
}

/** A PostgreSQL URL with no password of its own takes the one in PGPASSWORD. */
function signsInWithVariable(db: string): boolean {
  return /^postgres(ql)?:\/\//i.test(db) && !/\/\/[^/?]*:[^/?]+@|[?&]password=/.test(db);
}

/** `--allow-host` can also be given as `DULY_ALLOW_HOST`. */
function flag(usage: string, description: string): Option {
  const option = new Option(usage, description);
  return option.env(`DULY_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

/** Takes commas, the flag again, or both. */
function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/[\s,]+/).filter((item) => item !== "")];
}

/** A mail URL may hold commas and spaces, so they separate URLs only where another one begins. */
function urls(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/[\s,]+(?=[a-z+]+:\/\/)/i)];
}
