// A schedule's tag stands for it in the ids of its events. It follows from the schedule's name, so
// a schedule that is created again after a restore gives its triggers the ids that they had, and
// no other schedule can get them. A name that was deleted and is used again gets a new tag.
import { createHash } from "node:crypto";
import { sql } from "kysely";
import { isAmong } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { parseEventId } from "../event.js";
import type { EventKey, SchedulerTables } from "../tables.js";

/** Longer than the tags of schedules from before release 0.3.0, which are their numbers in base 36. */
const TAG_DIGITS = 16;

function tagOf(name: string, deletions: number): string {
  return createHash("sha256").update(`${deletions} ${name}`).digest("hex").slice(0, TAG_DIGITS);
}

/** Returns the look-up of a tag for each of these new schedules. */
export async function newTags(
  tx: Session,
  names: readonly string[],
): Promise<(name: string) => string> {
  const firstTags = names.map((name) => tagOf(name, 0));
  const deleted = tx.on<SchedulerTables>().selectFrom("deleted_names").selectAll();
  const rows =
    names.length === 0 ? [] : await deleted.where(isAmong(tx, "first_tag", firstTags)).execute();
  const deletions = new Map(rows.map((row) => [row.first_tag, row.deletions]));
  return (name) => tagOf(name, deletions.get(tagOf(name, 0)) ?? 0);
}

export async function retireTag(tx: Session, name: string): Promise<void> {
  await tx.all(sql`insert into ${tx.table("deleted_names")} values (${tagOf(name, 0)}, 1)
    on conflict (first_tag) do update set deletions = deleted_names.deletions + 1`);
}

export async function findByTags(
  session: Session,
  tags: readonly string[],
): Promise<Map<string, { id: number; name: string }>> {
  if (tags.length === 0) return new Map();
  const query = session.on<SchedulerTables>().selectFrom("schedules").select(["tag", "id", "name"]);
  const rows = await query.where(isAmong(session, "tag", [...new Set(tags)])).execute();
  return new Map(rows.map((row) => [row.tag, row]));
}

/** The keys of the events that these ids stand for. An id of no schedule here is left out. */
export async function findEventKeys(
  session: Session,
  installation: string,
  ids: readonly string[],
): Promise<EventKey[]> {
  const parsed = ids.flatMap((id) => parseEventId(installation, id) ?? []);
  const schedules = await findByTags(
    session,
    parsed.map(({ tag }) => tag),
  );
  return parsed.flatMap(({ tag, scheduled, serial }) => {
    const schedule = schedules.get(tag);
    return schedule ? { scheduled, schedule_id: schedule.id, serial } : [];
  });
}
