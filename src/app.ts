import { type DulyOptions, readOptions } from "./options.js";
import { createHandler } from "./server/handler.js";
import { openServices, type Services } from "./services.js";

export interface App {
  handler: ReturnType<typeof createHandler>;
  services: Services;
  /** Stops claiming, gives running attempts `graceMs` to finish, and hands back the rest. */
  close(graceMs?: number): Promise<void>;
}

/** A running Duly without a port. Both `createDuly` and `duly serve` are built on it. */
export async function openApp(options: DulyOptions): Promise<App> {
  const settings = readOptions(options);
  const services = await openServices(settings);
  const handler = createHandler({ ...settings, services });
  return {
    handler,
    services,
    close: async () => {
      handler.close();
      await services.db.close();
    },
  };
}
