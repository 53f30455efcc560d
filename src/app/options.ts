import { isIP } from "node:net";
import type { Authorize } from "../access/scope.js";
import type { AlertFormat } from "../alerts/format-names.js";
import { SetupError } from "../base/errors.js";
import { isHeld, quote } from "../base/held.js";
import { type Logger, standardErrorLogger } from "../base/logger.js";
import { hasToken } from "../server/tokens.js";
import { parseDuration } from "../time/duration.js";
import { parseInstant } from "../time/instant.js";
import { type Declaration, readDeclaration } from "./declared/declaration.js";
import type { AnyTaskNames, AnyTasks, AppDefinition } from "./declared/types.js";

export interface DulyOptions<
  Tasks extends AnyTasks = AnyTasks,
  TaskNames extends AnyTaskNames = AnyTaskNames,
> extends AppDefinition<Tasks, TaskNames> {
  /** A SQLite file, `:memory:` or a `postgres://` URL. Default `duly.db`. */
  db?: string;
  /** A folder whose executable files are commands. */
  commands?: string;
  /** Starts a manual clock at this instant, for tests. */
  clock?: string;
  /** With `false`, this process saves, enqueues, reads and serves, but runs nothing. Default `true`. */
  run?: boolean;
  /** How long `close` lets running attempts finish, such as `30s`. By default 10 seconds, and to their end under `onInterrupt: FAIL`. */
  shutdownTimeout?: string;
  /** How many attempts run at once. Default 16. */
  concurrency?: number;
  /** The most that one task file's process may have resident. Default 1 GiB. */
  taskMemoryBytes?: number;
  /** Prunes history older than this duration. By default it is kept for ever. */
  keep?: string;
  /** Where alerts go: `https://…`, `slack+https://…`, `discord+https://…` or `smtp://…`. */
  notify?: string | readonly string[];
  /** For the URLs that name no format of their own. Default `duly`, a signed webhook. */
  notifyFormat?: AlertFormat;
  /** How many of its log's last lines the alert of a failed event quotes. Default 0. */
  notifyLogLines?: number;
  /** Signs alerts in the `duly` format. */
  notifySecret?: string;
  /** The Authorization header to send with alerts, such as `Bearer …`. */
  notifyAuthorization?: string;
  /** The mail server of the `email` action: an `smtp://` or `smtps://` URL with `from` in its query. */
  smtp?: string;
  /** The bearer token with full access. Without any token, only loopback host names are answered. */
  token?: string;
  /** The bearer token that can only read. */
  readToken?: string;
  /** Your own sign-in: what a request with no valid token may do, or null to refuse it. It counts as a token. */
  authorize?: Authorize;
  /** Hosts that webhooks may reach although their address is private. */
  allowHosts?: string[];
  /** Origins whose pages may call the API. */
  allowOrigins?: string[];
  /** Nobody but this machine can reach the API, so webhooks may go to private addresses. Default: true without a token. */
  loopbackOnly?: boolean;
  /** A pino logger, or anything with its level methods. By default, errors go to standard error. */
  log?: Logger;
}

export interface Settings extends Omit<DulyOptions, "clock" | "keep"> {
  db: string;
  clock: number | null;
  run: boolean;
  shutdownTimeoutMs: number | undefined;
  concurrency: number;
  declaration: Declaration | null;
  keepMs: number | null;
  loopbackOnly: boolean;
  log: Logger;
}

const MOST_CONCURRENCY = 10_000;
const LONGEST_SHUTDOWN_MS = 24 * 60 * 60 * 1000;
const LEAST_TASK_MEMORY = 128 * 1024 * 1024;

const OPTION_NAMES = Object.keys({
  db: true,
  tasks: true,
  schedules: true,
  groups: true,
  app: true,
  commands: true,
  clock: true,
  run: true,
  shutdownTimeout: true,
  concurrency: true,
  taskMemoryBytes: true,
  keep: true,
  notify: true,
  notifyFormat: true,
  notifyLogLines: true,
  notifySecret: true,
  notifyAuthorization: true,
  smtp: true,
  token: true,
  readToken: true,
  authorize: true,
  allowHosts: true,
  allowOrigins: true,
  loopbackOnly: true,
  log: true,
} satisfies Record<keyof DulyOptions, true>);

/** In plain JavaScript a misspelt `db` or `token` would quietly mean the default. */
export function checkOptionNames(options: DulyOptions): void {
  const unknown = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
  if (unknown === undefined) return;
  throw new SetupError(
    `${quote(unknown)} is not an option. Use one of: ${OPTION_NAMES.join(", ")}.`,
  );
}

/** With `db: process.env.DATABASE_URL` unset, jobs would go to a local file that no worker reads. */
export function checkDbIsSet(options: DulyOptions): void {
  if (options.run !== false || !("db" in options) || options.db != null) return;
  throw new SetupError(
    `db is ${options.db}. Set the variable that it comes from, or leave db out to use the file duly.db.`,
  );
}

export function readOptions({ clock, keep, ...options }: DulyOptions): Settings {
  const start = clock === undefined ? null : parseInstant(clock);
  if (clock !== undefined && start === null) {
    throw new SetupError(
      `The clock ${quote(String(clock))} is not an instant with an offset, such as 2026-01-01T00:00:00Z.`,
    );
  }
  const keepMs = keep === undefined ? null : parseDuration("keep", keep);
  if (isHeld(keepMs)) throw new SetupError(keepMs.message);
  const { concurrency = 16, run = true, shutdownTimeout } = options;
  // `run: process.env.RUN` would otherwise run jobs for the text "false".
  if (typeof run !== "boolean") throw new SetupError("run must be true or false.");
  if (!run && start !== null) {
    throw new SetupError(
      "A manual clock has its database to itself, so with run: false nothing would ever run. Leave one of them out.",
    );
  }
  if (!Number.isInteger(concurrency) || concurrency < 1 || concurrency > MOST_CONCURRENCY) {
    throw new SetupError("The concurrency must be a whole number from 1 to 10,000.");
  }
  if (!((options.taskMemoryBytes ?? Infinity) >= LEAST_TASK_MEMORY)) {
    throw new SetupError(
      "The task memory must be at least 128 MiB, since Node itself needs most of that.",
    );
  }
  const badHost = options.allowHosts?.find(
    (host) => !isIP(host.replace(/^\[|\]$/g, "")) && /[\s:/*]/.test(host),
  );
  if (badHost !== undefined) {
    throw new SetupError(
      `The allowed host ${quote(badHost)} would never match. Give a name or an address alone, with no scheme, port or wildcard.`,
    );
  }
  return {
    ...options,
    db: options.db ?? "duly.db",
    clock: start,
    run,
    shutdownTimeoutMs:
      shutdownTimeout === undefined
        ? undefined
        : readShutdownTimeout("shutdownTimeout", shutdownTimeout),
    concurrency,
    declaration: readDeclaration(options),
    keepMs,
    loopbackOnly: options.loopbackOnly ?? !hasToken(options),
    log: options.log ?? standardErrorLogger,
  };
}

/** `name` is the option's or the flag's. */
export function readShutdownTimeout(name: string, text: string): number {
  const ms = parseDuration(name, String(text));
  if (isHeld(ms)) throw new SetupError(ms.message);
  if (ms <= LONGEST_SHUTDOWN_MS) return ms;
  throw new SetupError(`${name} is over the limit of one day. Shorten it.`);
}
