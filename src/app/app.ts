import { createClient } from "../client/index.js";
import { DeclarationKeeper } from "./declared/keeper.js";
import { type DulyOptions, readOptions } from "./options.js";
import { createHandler, type Handler } from "../server/handler.js";
import { openServices, type Services } from "./services.js";

const DEFAULT_GRACE_MS = 10_000;
const LAST_REQUESTS_MS = 2000;

export interface App {
  handler: Handler;
  services: Services;
  /** Stops claiming, gives running attempts `graceMs` to finish, and hands back the rest. */
  close(graceMs?: number): Promise<void>;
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
    keeper = settings.declaration && new DeclarationKeeper(services, client, settings.declaration);
    await keeper?.start();
    await services.start();
  } catch (error) {
    await keeper?.close();
    await services.close();
    throw error;
  }
  // The API outlasts the attempts, since a running task may still call it.
  const close = async (graceMs: number): Promise<void> => {
    await keeper?.close();
    await services.scheduler.close(graceMs);
    handler.close();
    await handler.settled(LAST_REQUESTS_MS);
    await services.close();
  };
  let closing: Promise<void> | undefined;
  return { handler, services, close: (graceMs = DEFAULT_GRACE_MS) => (closing ??= close(graceMs)) };
}
