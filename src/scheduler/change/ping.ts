// What a save checks of a schedule that waits for pings, so that each ping fits one trigger of one schedule.
import { conflict, type Held, invalid, outOfRange } from "../../base/held.js";
import type { Session } from "../../db/session.js";
import { shortestGap } from "../../time/cadences/cadence.js";
import { durationInWords } from "../../time/duration.js";
import type { Defined } from "../decide/definition.js";
import { milliseconds } from "../decide/durations.js";
import type { Environment } from "../environment.js";
import { findPinged, pingDigest } from "../store/open.js";

/** `taken` gathers the secrets of one save. */
export async function checkPing(
  tx: Session,
  { actions, clock }: Environment,
  name: string,
  { definition: { action, cadence, report, coverFrom, timeout } }: Defined,
  taken: Set<string>,
): Promise<Held | null> {
  const secret = action && actions.pingSecretOf(action);
  if (secret === null) return null;
  if (report || coverFrom !== null)
    return invalid(
      "action.ping",
      "Duly sends a ping's job nothing. Leave out the window, coverFrom or report.",
    );
  const gapMs = shortestGap(cadence, clock.now());
  if (milliseconds(timeout) >= gapMs) {
    return outOfRange(
      "timeout",
      `A timeout of ${timeout} reaches the next trigger, which can come ${durationInWords(gapMs)} later, so a ping could be for either. Give a shorter timeout.`,
    );
  }
  const owner = (await findPinged(tx, pingDigest(secret))) ?? name;
  if (owner !== name || taken.has(secret)) {
    return conflict(
      "action.ping.secret",
      "Another schedule has this secret. Leave it out to have one generated.",
    );
  }
  taken.add(secret);
  return null;
}
