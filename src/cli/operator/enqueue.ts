// `duly enqueue`: one job from the flags, or many from a file.
import { type Held, invalid, isHeld } from "../../base/held.js";
import { grouped } from "../../base/words.js";
import type { Client, EventStatus, IfExists, JobInput } from "../../client/index.js";
import { parseDuration } from "../../time/duration.js";
import type { ServerCommand } from "../connect.js";
import { printResult } from "../output.js";
import { readText } from "../read-text.js";
import { readPayload } from "./change-schedules.js";
import { serverNow } from "./select.js";
import { readTime, type TimeFlags } from "./times.js";

const MOST_FILE_MEBIBYTES = 15;

interface Flags extends TimeFlags {
  payload?: string;
  key?: string;
  in?: string;
  ifExists?: IfExists;
  jobs?: string;
}

export const enqueue: ServerCommand<Flags> = async (client, flags, schedule) => {
  const { ifExists, key } = flags;
  const jobs = flags.jobs === undefined ? await readJob(client, flags) : await readJobs(flags.jobs);
  if (isHeld(jobs)) return jobs;
  let result = await client.enqueue({ schedule, jobs, ifExists });
  if (result.__typename === "Held" && result.field === "ifExists" && flags.in !== undefined) {
    // A delay gives a new time at each call. So the same command again asks for the stored job's time.
    const status: EventStatus[] = ["PENDING", "RUNNING", "SUCCEEDED", "FAILED"];
    const at = (await client.events({ where: { schedule, key, status } })).nodes[0]?.scheduled;
    if (at) result = await client.enqueue({ schedule, jobs: [{ ...jobs[0], at }] });
  }
  if (result.__typename === "Held") {
    if (flags.jobs !== undefined) return result;
    const field = result.field?.replace(/^jobs\.0\./, "") ?? null;
    return { ...result, field, message: result.message.replace(/^In job 1: /, "") };
  }
  printResult(result, flags, ({ ids, added, replaced, kept }) =>
    flags.jobs === undefined
      ? ids.join()
      : `Enqueued: ${grouped(added)} added, ${grouped(replaced)} replaced, ${grouped(kept)} kept.`,
  );
};

async function readJob(client: Client, flags: Flags): Promise<JobInput[] | Held> {
  const given = readPayload(flags.payload);
  if (isHeld(given)) return given;
  const delay = flags.in === undefined ? null : parseDuration("--in", flags.in);
  if (isHeld(delay)) return { ...delay, field: "in" };
  const time = flags.in ?? flags.at;
  const at =
    time === undefined ? time : readTime("at", { ...flags, at: time }, await serverNow(client));
  return isHeld(at) ? at : [{ ...given, key: flags.key, at }];
}

/** The server checks each job's fields. */
async function readJobs(file: string): Promise<JobInput[] | Held> {
  const text = await readText(file, MOST_FILE_MEBIBYTES);
  if (isHeld(text)) return text;
  const refusal = invalid(
    "jobs",
    `${file} is not a JSON list of jobs, such as [{"payload": 1, "at": "2026-03-10T09:00:00Z", "key": "a"}].`,
  );
  try {
    const jobs: unknown = JSON.parse(text);
    return Array.isArray(jobs) ? (jobs as JobInput[]) : refusal;
  } catch {
    return refusal;
  }
}
