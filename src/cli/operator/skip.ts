// `duly skip`: marks one upcoming trigger to be skipped, or takes that back.
import { type Held, isHeld, notFound, quote } from "../../base/held.js";
import { FirstTriggerDocument } from "../../client/generated/graphql.js";
import type { Client } from "../../client/index.js";
import { formatInstant, LAST_INSTANT } from "../../time/instant.js";
import { noSuchSchedule, type ServerCommand } from "../connect.js";
import { printResult } from "../output.js";
import { printable } from "../printable.js";
import { serverNow } from "./select.js";
import { instant, readTime, type TimeFlags } from "./times.js";

interface SkipFlags extends TimeFlags {
  undo?: true;
}

export const skip: ServerCommand<SkipFlags> = async (client, flags, name) => {
  const now = await serverNow(client);
  const scheduled =
    flags.instant === undefined
      ? await nextTrigger(client, name, flags, now)
      : readTime("instant", flags, now);
  if (isHeld(scheduled)) return scheduled;
  const request = flags.undo ? client.unskipTrigger : client.skipTrigger;
  const trigger = await request({ name, scheduled });
  if (trigger.__typename === "Held") return trigger;
  printResult(trigger, flags, () =>
    printable(
      `${name} will ${flags.undo ? "not skip" : "skip"} its trigger at ${instant(scheduled)}.`,
    ),
  );
};

/** A marked trigger counts too, so that the same command twice does not skip two. */
async function nextTrigger(
  client: Client,
  name: string,
  { undo }: SkipFlags,
  now: number,
): Promise<string | Held> {
  const { schedule } = await client.request(FirstTriggerDocument, {
    name,
    from: formatInstant(now + 1),
    to: formatInstant(LAST_INSTANT),
    outcome: undo ? "SKIPPED" : null,
  });
  if (!schedule) return noSuchSchedule(name);
  const none = `${quote(name)} has no upcoming trigger${undo ? " that is to be skipped" : ""}.`;
  return schedule.triggers.nodes[0]?.scheduled ?? notFound("name", none);
}
