import { unescape } from "node:querystring";
import { type App, openApp } from "../app/app.js";
import { SetupError } from "../base/errors.js";
import { isHeld, quote } from "../base/held.js";
import type { Logger } from "../base/logger.js";
import type { DulyOptions } from "../app/options.js";
import { parseSize } from "../retention/sizes.js";
import { type Port, resolveHost, takePort } from "../server/listen.js";
import { createLog, type LogLevel } from "../server/log.js";
import { readOrigins } from "../server/origins.js";
import { checkTokens, hasToken } from "../server/tokens.js";
// Loaded now, so that the first request does not wait for it.
import "../server/yoga.js";
import { stopwatch } from "../time/clock.js";
import { parseDuration } from "../time/duration.js";
import { ZONE_RULES } from "../time/zone-rules.js";
import { EXIT } from "./output.js";

export interface ServeOptions extends DulyOptions {
  db: string;
  host: string;
  port: number;
  allowHost?: string[];
  allowOrigin?: string[];
  taskMemory: string;
  logLevel: LogLevel;
  shutdownTimeout: string;
}

const LAST_REPLIES_MS = 1000;
/** Past the shutdown timeout, for handing events back to a database that may not answer. */
const HAND_BACK_MS = 10_000;
const MAX_SHUTDOWN_MS = 24 * 60 * 60 * 1000;
/** Under npm, one Ctrl-C arrives twice: from the terminal, and passed on. */
const SAME_SIGNAL_MS = 500;

/** Serves until SIGTERM or SIGINT, then ends the process. */
export async function runServer(options: ServeOptions): Promise<never> {
  const { host, port: portNumber, allowHost, allowOrigin = [], logLevel, ...rest } = options;
  const graceMs = readShutdownTimeout(options.shutdownTimeout);
  const taskMemoryBytes = readTaskMemory(options.taskMemory);
  checkTokens(options);
  const allowOrigins = readOrigins(allowOrigin, hasToken(options));
  const { address, isLoopback } = await resolveHost(host);
  if (!isLoopback && !hasToken(options)) {
    throw new SetupError(
      `Listening on ${host} would let anyone who can reach it run tasks. Set DULY_TOKEN, or listen on 127.0.0.1.`,
    );
  }
  const log = await createLog({
    level: logLevel,
    secrets: secretsIn(options),
    stream: process.stderr,
  });

  // The port comes first, so that a server which cannot listen has run nothing.
  const port = await takePort(address, portNumber);
  const settings = {
    ...rest,
    allowHosts: allowHost,
    allowOrigins,
    loopbackOnly: isLoopback,
    taskMemoryBytes,
    log,
  };
  const app = await openApp(settings).catch(async (error: unknown) => {
    await port.close(0);
    throw error;
  });
  const signal = firstSignal(log);
  process.on("uncaughtException", (error) => {
    log.error({ err: error }, "Stopping after an unexpected error");
    process.exit(EXIT.failed);
  });
  port.serve(app.handler.listener);
  announce(port.url, log, options);

  log.info({ signal: await signal, graceMs }, "Stopping");
  await shutDown(app, port, graceMs, log);
  process.exit(EXIT.done);
}

function announce(url: string, log: Logger, { clock }: ServeOptions): void {
  const guide = `  Console     ${url}/\n  Playground  ${url}/graphql\n`;
  process.stdout.write(`Duly is listening on ${url}\n${process.stdout.isTTY ? guide : ""}`);
  log.info({ zoneRules: ZONE_RULES }, "Started");
  if (clock) log.info({ clock }, "The clock is manual: it moves only by advanceClock");
}

/** The API answers until the attempts have finished, since a running task may need it. */
async function shutDown(app: App, port: Port, graceMs: number, log: Logger): Promise<void> {
  setTimeout(() => {
    log.error({}, "Could not stop in time. Unfinished events will run again");
    process.exit(EXIT.failed);
  }, graceMs + HAND_BACK_MS);
  await app.close(graceMs);
  await port.close(LAST_REPLIES_MS);
  log.info({}, "Stopped");
}

/** A later signal ends the process at once. */
function firstSignal(log: Logger): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    let firstAt: number | undefined;
    const onSignal = (signal: NodeJS.Signals): void => {
      resolve(signal);
      firstAt ??= stopwatch();
      if (stopwatch() - firstAt < SAME_SIGNAL_MS) return;
      log.warn({ signal }, "Stopping at once. Unfinished events will run again");
      process.exit(EXIT.failed);
    };
    process.on("SIGTERM", onSignal).on("SIGINT", onSignal);
  });
}

function readShutdownTimeout(text: string): number {
  const ms = parseDuration("--shutdown-timeout", text);
  if (isHeld(ms)) throw new SetupError(ms.message);
  if (ms <= MAX_SHUTDOWN_MS) return ms;
  throw new SetupError("--shutdown-timeout is over the limit of one day. Shorten it.");
}

function readTaskMemory(text: string): number {
  const bytes = parseSize(text);
  if (bytes !== null) return bytes;
  throw new SetupError(`--task-memory ${quote(text)} is not a size. Write it like 512MiB or 2GiB.`);
}

/** A notification URL often has its key in the path. */
function secretsIn({
  token,
  readToken,
  notifySecret,
  notifyAuthorization,
  notify,
  db,
}: ServeOptions): string[] {
  const password = URL.canParse(db) ? new URL(db).password : "";
  const secrets = [
    token,
    readToken,
    notifySecret,
    notifyAuthorization,
    ...[notify ?? []].flat().map((url) => url.replace(/^\w+\+/, "")),
    process.env.PGPASSWORD,
  ];
  return [...secrets, password, unescape(password)].filter((secret) => secret !== undefined);
}
