// Reads the API's `EventWhere` into the filter that the store takes.
import { type Held, isHeld } from "../base/held.js";
import { parseDuration } from "../time/duration.js";
import type { EventOrigin, EventState, EventStatus } from "./model.js";
import type { EventFilter } from "./store/events.js";

export interface EventWhere {
  schedule?: string | null;
  prefix?: string | null;
  group?: string | null;
  key?: string | null;
  status?: readonly EventStatus[] | null;
  origin?: readonly EventOrigin[] | null;
  from?: number | null;
  to?: number | null;
  upcoming?: boolean | null;
  lateBy?: string | null;
  dismissed?: boolean | null;
  attempted?: boolean | null;
}

function statesOf(statuses: readonly EventStatus[]): EventState[] {
  const stored: Partial<Record<EventStatus, EventState[]>> = {
    PENDING: ["QUEUED", "WAITING"],
    RUNNING: ["RUNNING", "OPEN"],
  };
  return [...new Set(statuses)].flatMap((status) => stored[status] ?? (status as EventState));
}

export function readEventWhere(
  { status, lateBy, upcoming, ...plain }: EventWhere,
  now: number,
): EventFilter | Held {
  const byMs = lateBy == null ? null : parseDuration("where.lateBy", lateBy);
  if (isHeld(byMs)) return byMs;
  return {
    ...plain,
    ...(upcoming === true && { from: Math.max(plain.from ?? -Infinity, now + 1) }),
    ...(upcoming === false && { to: Math.min(plain.to ?? Infinity, now + 1) }),
    states: status && statesOf(status),
    late: byMs === null ? null : { byMs, now },
  };
}
