import { openApp } from "./app/app.js";
import { type Client, createClient } from "./client/index.js";
import { checkOptionNames, type DulyOptions } from "./app/options.js";

export type { Task, TaskContext, TaskEvent } from "./actions/kind.js";
export type { Client, DulyOptions };

export interface Duly {
  /** The typed client, in process and with full access. */
  client: Client;
  /** Answers a request for the API, the console, the health checks or the metrics. */
  fetch(this: void, request: Request): Promise<Response>;
  /** Lets running attempts finish for up to 10 seconds, hands back the rest, and frees everything. */
  close(this: void): Promise<void>;
}

/** Opens the database and starts running its schedules. */
export async function createDuly(options: DulyOptions = {}): Promise<Duly> {
  checkOptionNames(options);
  const app = await openApp(options);
  const closing = new AbortController();
  return {
    client: createClient({
      url: "http://localhost/graphql",
      fetch: (url, init) => app.handler.trustedFetch(new Request(url, init)),
      signal: closing.signal,
    }),
    fetch: (request) => app.handler.fetch(request),
    close: () => {
      closing.abort();
      return app.close();
    },
  };
}
