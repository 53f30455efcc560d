// A dev server runs an application's modules again after each edit, in the same process, and may run
// them once for each route. Without this, every `createDuly` would leave the earlier instance running
// its old code. So in development the new instance takes the place of the one before it.
import { env } from "node:process";
import type { App } from "./app.js";
import { DEFAULT_APP } from "./declared/declaration.js";
import type { DulyOptions } from "./options.js";

/** On `globalThis`, since Duly's own modules may be loaded again too. */
const INSTANCES = Symbol.for("duly.instances");

/** Opens an app, and returns a function that gives it, or the app that has since replaced it. */
export async function openReplacing(
  options: DulyOptions,
  open: () => Promise<App>,
): Promise<() => Promise<App>> {
  // The build replaces `process.env.NODE_ENV` by a constant. A manual clock means a test.
  const isReloadable = env.NODE_ENV === "development" && options.clock === undefined;
  const shared = globalThis as { [INSTANCES]?: Map<string, Promise<App>> };
  const instances = isReloadable
    ? (shared[INSTANCES] ??= new Map())
    : new Map<string, Promise<App>>();
  const key = JSON.stringify([options.db, options.app ?? DEFAULT_APP]);

  async function replace(earlier: Promise<App> | undefined): Promise<App> {
    await earlier?.then((app) => app.close()).catch(() => {});
    return open();
  }
  const opening = replace(instances.get(key));
  instances.set(key, opening);
  await opening;
  return () => instances.get(key) ?? opening;
}
