import type { RequestListener } from "node:http";
import { Readable } from "node:stream";
import { detached } from "../base/detached.js";
import { SetupError } from "../base/errors.js";
import { createClient } from "../client/index.js";
import { mount } from "../server/mount.js";
import { openApp } from "./app.js";
import type { Duly } from "./duly.js";
import { openReplacing } from "./hot-reload.js";
import { jobMethods } from "./jobs/methods.js";
import { checkDbIsSet, checkOptionNames, type DulyOptions } from "./options.js";
import type { Services } from "./services.js";

interface Variant {
  /** Wraps the way from `duly.client` to the API. */
  aroundClient?: (fetch: Duly["fetch"]) => Duly["fetch"];
}

/** What `createDuly` and `createTestDuly` share. */
export async function openLibrary(
  options: DulyOptions,
  { aroundClient = (fetch) => fetch }: Variant = {},
): Promise<{ duly: Duly; services: Services }> {
  checkOptionNames(options);
  checkDbIsSet(options);
  const current = await openReplacing(options, () => detached(() => openApp(options)));
  const closing = new AbortController();
  const fetch = aroundClient(async (request) => (await current()).handler.trustedFetch(request));
  const listener: RequestListener = (request, response) =>
    void current().then(
      (app) => app.handler.listener(request, response),
      () => response.writeHead(503).end(),
    );
  const duly: Duly = {
    ...jobMethods(async () => {
      const app = await current();
      if (!app.isClosed()) return app.services.jobs;
      throw new SetupError(
        "Duly is closed, so nothing was changed. Call close() last, or createDuly again.",
      );
    }),
    client: createClient({
      url: "http://localhost/graphql",
      fetch: (url, init) => fetch(new Request(url, init)),
      signal: closing.signal,
    }),
    fetch(request) {
      // Express would ignore the promise, and leave its client waiting.
      if (request instanceof Readable) {
        throw new SetupError(
          "duly.fetch takes a web Request. In node:http, Express and Fastify, use duly.handler.",
        );
      }
      return current().then((app) => app.handler.fetch(request));
    },
    handler: (request, response) => mount(listener, request, response),
    close: () => {
      closing.abort();
      return detached(async () => (await current()).close());
    },
  };
  return { duly, services: (await current()).services };
}
