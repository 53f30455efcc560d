// The library's `enqueue`, `enqueueMany` and `cancel`. They go straight to the feature, so they load
// no GraphQL, and must themselves refuse what its types would.
import { TRUSTED } from "../../access/caller.js";
import { ambiguous, type Held, invalid, isHeld, quote } from "../../base/held.js";
import { checkCount, LIMITS } from "../../base/limits.js";
import { IF_EXISTS, type JobInput, type Jobs, locateInList } from "../../jobs/api.js";
import { parseDuration } from "../../time/duration.js";
import { parseInstant } from "../../time/instant.js";
import {
  type Enqueued,
  type EnqueueManyOptions,
  HeldError,
  type Job,
  type JobMethods,
  type JobOptions,
} from "./types.js";

const JOB_FIELDS = ["at", "in", "key"];
const CALL_FIELDS = ["ifExists", "tx"];

export function jobMethods(current: () => Promise<Jobs>): JobMethods {
  async function send(
    schedule: string,
    jobs: readonly Job[],
    { ifExists, tx }: EnqueueManyOptions,
    locate: typeof locateInList,
  ): Promise<Enqueued> {
    orThrow(checkIsText("schedule", schedule) ?? checkIfExists(ifExists));
    const inputs = Array.from(jobs, (job, index) => {
      const input = readJob(job);
      return orThrow(isHeld(input) ? locate(index, input) : input);
    });
    const request = { schedule, jobs: inputs, ifExists: ifExists ?? null, tx: tx ?? null, locate };
    return orThrow(await (await current()).enqueue(TRUSTED, request));
  }

  return {
    async enqueue(schedule, ...[payload, options = {}]) {
      orThrow(checkFields(options, [...JOB_FIELDS, ...CALL_FIELDS]));
      const { ifExists, tx, ...job } = options;
      const enqueued = await send(
        schedule,
        [{ ...job, payload }],
        { ifExists, tx },
        (_, held) => held,
      );
      return { ...enqueued, id: enqueued.ids[0] as string };
    },
    async enqueueMany(schedule, jobs, options = {}) {
      orThrow(
        checkFields(options, CALL_FIELDS) ??
          (Array.isArray(jobs)
            ? checkCount("jobs", jobs.length, LIMITS.jobsPerEnqueue)
            : invalid("jobs", "jobs must be a list, such as [{ payload }].")),
      );
      return send(schedule, jobs, options, locateInList);
    },
    async cancel(schedule, key, options = {}) {
      orThrow(
        checkFields(options, ["tx"]) ??
          checkIsText("schedule", schedule) ??
          checkIsText("key", key),
      );
      return orThrow(await (await current()).cancel(TRUSTED, schedule, key, options.tx ?? null));
    },
  };
}

function orThrow<Result>(result: Result | Held): Result {
  if (isHeld(result)) throw new HeldError(result);
  return result;
}

function readJob(job: Job): JobInput | Held {
  const refusal =
    checkFields(job, ["payload", ...JOB_FIELDS]) ??
    (job.key == null ? null : checkIsText("key", job.key));
  if (refusal) return refusal;
  if (job.at != null && job.in != null) return ambiguous("in", "Give `at` or `in`, not both.");
  const at = job.at == null ? null : readInstant(job.at);
  if (isHeld(at)) return at;
  const delayMs = job.in == null ? null : parseDuration("in", String(job.in));
  return isHeld(delayMs) ? delayMs : { payload: job.payload, at, delayMs, key: job.key };
}

function readInstant(at: NonNullable<JobOptions["at"]>): number | Held {
  const text = String(at instanceof Date ? (at.toJSON() ?? at) : at);
  return (
    parseInstant(text) ??
    invalid(
      "at",
      `${quote(text)} is not an instant. Give a Date, or text with an offset, such as 2026-03-10T09:00:00Z.`,
    )
  );
}

/** A misspelt `tx` or `in` would quietly give a job outside the transaction, or one that runs now. */
function checkFields(given: unknown, known: readonly string[]): Held | null {
  if (typeof given !== "object" || given === null)
    return invalid(null, `Give an object with some of these fields: ${known.join(", ")}.`);
  const unknown = Object.keys(given).find((field) => !known.includes(field));
  if (unknown === undefined) return null;
  return invalid(unknown, `${quote(unknown)} is not a field here.`, known);
}

function checkIsText(field: string, value: unknown): Held | null {
  return typeof value === "string" ? null : invalid(field, `${field} must be text.`);
}

function checkIfExists(value: EnqueueManyOptions["ifExists"]): Held | null {
  if (value == null || IF_EXISTS.includes(value)) return null;
  return invalid("ifExists", `${quote(String(value))} is not a value of ifExists.`, IF_EXISTS);
}
