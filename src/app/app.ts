import { createClient } from "../client/index.js";
import { DeclarationKeeper } from "./declared/keeper.js";
import { type DulyOptions, readOptions } from "./options.js";
import type { Shutdown } from "../scheduler/scheduler.js";
import { createHandler, type Handler } from "../server/handler.js";
import { openServices, type Services } from "./services.js";

const LAST_REQUESTS_MS = 2000;

export interface App {
  handler: Handler;
  services: Services;
  /** False while `close` still waits for attempts, since those may call Duly. */
  isClosed(): boolean;
  /** Stops claiming, gives running attempts time to finish, and stops the rest. */
  close(shutdown?: Shutdown): Promise<void>;
  /** Resolves when it has closed by itself, because a newer release upgraded the database. */
  outdated: Promise<void>;
}

/** A running Duly without a port. Both `createDuly` and `duly serve` are built on it. */
export async function openApp(options: DulyOptions): Promise<App> {
  const settings = readOptions(options);
  const services = await openServices(settings);
  let handler: Handler;
  let keeper: DeclarationKeeper | null = null;
  try {
    handler = createHandler({ ...settings, services });
    const client = createClient({ url: "http://localhost/graphql", fetch: handler.trustedFetch });
    const { declaration, run } = settings;
    keeper = declaration && new DeclarationKeeper(services, client, declaration, run);
    await keeper?.start();
    await services.start();
  } catch (error) {
    await keeper?.close();
    await services.close();
    throw error;
  }
  let isClosed = false;
  // The API outlasts the attempts, since a running task may still call it.
  const shutDown = async (shutdown: Shutdown): Promise<void> => {
    await keeper?.close();
    await services.scheduler.close({
      ...shutdown,
      timeoutMs: shutdown.timeoutMs ?? settings.shutdownTimeoutMs,
    });
    handler.close();
    await handler.settled(LAST_REQUESTS_MS);
    isClosed = true;
    await services.close();
  };
  let closing: Promise<void> | undefined;
  const close = (shutdown: Shutdown = {}): Promise<void> => (closing ??= shutDown(shutdown));
  const outdated = new Promise<void>((resolve) => {
    services.db.servers.onNewerFormat = (format) => {
      if (closing) return;
      services.log.error({ format }, "Stopping, because a newer Duly has upgraded the database");
      void close({ timeoutMs: 0 }).then(resolve, resolve);
    };
  });
  return { handler, services, isClosed: () => isClosed, close, outdated };
}
