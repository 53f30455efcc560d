// A request can succeed and still start nothing, because its schedule is paused or held. These
// read the schedule after the request, so that the notice says so and offers the resume.
import type { VNode } from "preact";
import type { Client, Held, Schedule } from "../../client/index.js";
import type { Notice } from "../lib/session.js";
import { useQuery } from "../lib/use-query.js";
import { isHeld } from "../lib/values.js";
import { ResumeButton } from "./resume.js";

interface WithStopped {
  /** The result's schedule, if it is paused or held. */
  stopped: Schedule | null;
}

export function isStopped(schedule: Pick<Schedule, "state">): boolean {
  return schedule.state === "PAUSED" || schedule.state === "HELD";
}

export async function withStopped<Result extends object>(
  client: Client,
  name: string,
  result: Result | Held,
): Promise<(Result & WithStopped) | Held> {
  if (isHeld(result)) return result;
  const schedule = await client.schedule({ name });
  return { ...result, stopped: schedule && isStopped(schedule) ? schedule : null };
}

/** `text` says what the request did, and must hold whether or not anything runs. */
export function stoppedNotice(text: string, { stopped }: WithStopped): Notice {
  if (!stopped) return { text };
  return {
    text: `${text} The schedule is ${stopped.state.toLowerCase()}, so nothing runs until it is resumed.`,
    tone: "warn",
    offer: <ResumeOffer name={stopped.name} />,
  };
}

function ResumeOffer({ name }: { name: string }): VNode | null {
  const schedule = useQuery((client) => client.schedule({ name }), name).data;
  return schedule && isStopped(schedule) ? <ResumeButton schedule={schedule} /> : null;
}
