// Turns a command's argument and flags into what the API selects by.
import { ambiguous, type Held, isHeld, missing, notFound, quote } from "../../base/held.js";
import type { Client, Event, EventWhere } from "../../client/index.js";
import { noSuchSchedule } from "../connect.js";
import { readTime, type TimeFlags } from "./times.js";

export interface PrefixFlags {
  prefix?: string;
}

/** A manual clock, or the database's, is not this machine's. */
export async function serverNow(client: Client): Promise<number> {
  return Date.parse((await client.clock()).now);
}

export function nameOrPrefix(
  name: string | undefined,
  { prefix }: PrefixFlags,
): { name: string } | { prefix: string } | Held {
  if (name !== undefined && prefix !== undefined) {
    return ambiguous("prefix", "Give a name or --prefix, not both.");
  }
  if (name !== undefined) return { name };
  if (prefix !== undefined) return { prefix };
  return missing("name", 'Give a name, or --prefix. For every schedule, give --prefix "".');
}

/** A mistyped name is held, since it would otherwise pass for a schedule with no events. */
export async function eventWhere(
  client: Client,
  name: string | undefined,
  flags: PrefixFlags & TimeFlags & { key?: string },
): Promise<EventWhere | Held> {
  if (name !== undefined && !(await client.schedule({ name }))) {
    if (!isEventId(name)) return noSuchSchedule(name);
    return notFound("id", `There is no event ${quote(name)}. See duly events.`);
  }
  const now = await serverNow(client);
  const from = flags.from === undefined ? undefined : readTime("from", flags, now);
  if (isHeld(from)) return from;
  const to = flags.to === undefined ? undefined : readTime("to", flags, now);
  return isHeld(to) ? to : { schedule: name, prefix: flags.prefix, key: flags.key, from, to };
}

/** Null where the argument is no event's id, and so a schedule's name. */
export async function eventNamed(client: Client, text: string | undefined): Promise<Event | null> {
  return text !== undefined && isEventId(text) ? client.event({ id: text }) : null;
}

function isEventId(text: string): boolean {
  return text.startsWith("evt_");
}
