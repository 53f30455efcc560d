import { unescape } from "node:querystring";
import { setFlagsFromString } from "node:v8";
import { type App, openApp } from "../app/app.js";
import { SetupError } from "../base/errors.js";
import { quote } from "../base/held.js";
import type { Logger } from "../base/logger.js";
import { type DulyOptions, readShutdownTimeout } from "../app/options.js";
import { parseSize } from "../retention/sizes.js";
import type { Shutdown } from "../scheduler/scheduler.js";
import { type Port, resolveHost, takePort } from "../server/listen.js";
import { createLog, type LogLevel } from "../server/log.js";
import { readOrigins } from "../server/origins.js";
import { checkTokens, hasToken } from "../server/tokens.js";
// Loaded now, so that the first request does not wait for it.
import "../server/yoga.js";
import { stopwatch } from "../time/clock.js";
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
}

const LAST_REPLIES_MS = 1000;
/** Past the shutdown timeout, for handing events back to a database that may not answer. */
const HAND_BACK_MS = 10_000;
/** Under npm, one Ctrl-C arrives twice: from the terminal, and passed on. */
const SAME_SIGNAL_MS = 500;

/** Serves until SIGTERM or SIGINT, then ends the process. */
export async function runServer(options: ServeOptions): Promise<never> {
  // On a large machine V8 lets the heap grow to four times what is in use before it collects, so
  // the garbage of large replies would take the server far past their bound.
  setFlagsFromString("--heap-growing-percent=50");
  const { host, port: portNumber, allowHost, allowOrigin = [], logLevel, ...rest } = options;
  const timeoutMs =
    options.shutdownTimeout === undefined
      ? undefined
      : readShutdownTimeout("--shutdown-timeout", options.shutdownTimeout);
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
  const { first, cutShort } = watchSignals(log);
  void app.outdated.then(() => process.exit(EXIT.failed));
  process.on("uncaughtException", (error) => {
    log.error({ err: error }, "Stopping after an unexpected error");
    process.exit(EXIT.failed);
  });
  const { createdIn } = app.services.db;
  if (createdIn !== null) log.info({ db: createdIn }, "Created a new database");
  port.serve(app.handler.listener);
  announce(port.url, log, options);

  log.info({ signal: await first, timeoutMs }, "Stopping");
  await shutDown(app, port, { timeoutMs, cutShort }, log);
  process.exit(cutShort.aborted ? EXIT.failed : EXIT.done);
}

function announce(url: string, log: Logger, { clock }: ServeOptions): void {
  const guide = `  Console     ${url}/\n  Playground  ${url}/graphql\n`;
  process.stdout.write(`Duly is listening on ${url}\n${process.stdout.isTTY ? guide : ""}`);
  log.info({ zoneRules: ZONE_RULES }, "Started");
  if (clock) log.info({ clock }, "The clock is manual: it moves only by advanceClock");
}

/** The API answers until the attempts have finished, since a running task may need it. */
async function shutDown(app: App, port: Port, shutdown: Shutdown, log: Logger): Promise<void> {
  const giveUpIn = (milliseconds: number): void =>
    void setTimeout(() => {
      log.error({}, "Could not stop in time. Unfinished attempts will end as interrupted");
      process.exit(EXIT.failed);
    }, milliseconds);
  if (shutdown.timeoutMs !== undefined) giveUpIn(shutdown.timeoutMs + HAND_BACK_MS);
  shutdown.cutShort?.addEventListener("abort", () => giveUpIn(HAND_BACK_MS));
  await app.close(shutdown);
  await port.close(LAST_REPLIES_MS);
  log.info({}, "Stopped");
}

/** The first signal begins the shutdown, the second stops the running attempts, and the third ends the process. */
function watchSignals(log: Logger): { first: Promise<NodeJS.Signals>; cutShort: AbortSignal } {
  const cutting = new AbortController();
  const first = new Promise<NodeJS.Signals>((resolve) => {
    let [count, lastAt] = [0, -Infinity];
    const onSignal = (signal: NodeJS.Signals): void => {
      if (stopwatch() - lastAt < SAME_SIGNAL_MS) return;
      [count, lastAt] = [count + 1, stopwatch()];
      if (count === 1) return resolve(signal);
      if (count > 2) process.exit(EXIT.failed);
      log.warn({ signal }, "Stopping the running attempts now");
      cutting.abort();
    };
    process.on("SIGTERM", onSignal).on("SIGINT", onSignal);
  });
  return { first, cutShort: cutting.signal };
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
  smtp,
  db,
}: ServeOptions): string[] {
  const password = URL.canParse(db) ? new URL(db).password : "";
  const secrets = [
    token,
    readToken,
    notifySecret,
    notifyAuthorization,
    smtp || undefined,
    ...[notify ?? []].flat().map((url) => url.replace(/^\w+\+/, "")),
    process.env.PGPASSWORD,
  ];
  return [...secrets, password, unescape(password)].filter((secret) => secret !== undefined);
}
