// What `createDuly` returns.
import type { Client } from "../client/index.js";
import type { AnyJobs, JobMethods } from "./jobs/types.js";

/** `Jobs` has the payload of each schedule's jobs. It follows from `tasks` and `schedules`. */
export interface Duly<Jobs = AnyJobs> extends JobMethods<Jobs> {
  /** The typed client, in process and with full access. */
  client: Client;
  /** Answers a request for the API, the console, the health checks or the metrics. */
  fetch(this: void, request: Request): Promise<Response>;
  /** The same for node:http, Express and Fastify, whose request and response it takes. */
  handler(this: void, request: object, response: object): void;
  /** Lets running attempts finish within `shutdownTimeout`, stops the rest, and frees everything. */
  close(this: void): Promise<void>;
}
