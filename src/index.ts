import { Readable } from "node:stream";
import { openApp } from "./app/app.js";
import { detached } from "./base/detached.js";
import { SetupError } from "./base/errors.js";
import { type Client, createClient } from "./client/index.js";
import { checkOptionNames, type DulyOptions } from "./app/options.js";
import { mount } from "./server/mount.js";

export type { Task, TaskContext, TaskEvent } from "./actions/kind.js";
export type { ReportSummary } from "./base/report-summary.js";
export { PermanentError, RetryAfterError } from "./actions/verdicts.js";
export type { Client, DulyOptions };

export interface Duly {
  /** The typed client, in process and with full access. */
  client: Client;
  /** Answers a request for the API, the console, the health checks or the metrics. */
  fetch(this: void, request: Request): Promise<Response>;
  /** The same for node:http, Express and Fastify, whose request and response it takes. */
  handler(this: void, request: object, response: object): void;
  /** Lets running attempts finish for up to 10 seconds, hands back the rest, and frees everything. */
  close(this: void): Promise<void>;
}

/** Opens the database and starts running its schedules. */
export async function createDuly(options: DulyOptions = {}): Promise<Duly> {
  checkOptionNames(options);
  const app = await detached(() => openApp(options));
  const closing = new AbortController();
  return {
    client: createClient({
      url: "http://localhost/graphql",
      fetch: (url, init) => app.handler.trustedFetch(new Request(url, init)),
      signal: closing.signal,
    }),
    fetch(request) {
      // Express would ignore the promise, and leave its client waiting.
      if (request instanceof Readable) {
        throw new SetupError(
          "duly.fetch takes a web Request. In node:http, Express and Fastify, use duly.handler.",
        );
      }
      return app.handler.fetch(request);
    },
    handler: (request, response) => mount(app.handler.listener, request, response),
    close: () => {
      closing.abort();
      return detached(() => app.close());
    },
  };
}
