import { isAmong, startsWith } from "../../db/batch.js";
import type { Session } from "../../db/session.js";
import { isStorable } from "../../base/limits.js";
import type { PageRequest } from "../../base/page.js";
import { type FilterDefinition, definitionFromText } from "../definition.js";
import type { FilterRow, Tables } from "../tables.js";

export interface Filter {
  id: string;
  name: string;
  definition: FilterDefinition;
  savedAt: number;
  collectionId: number;
}

const rows = (session: Session) => session.on<Tables>().selectFrom("filters").selectAll("filters");

function toFilter({ id, name, definition, saved_at, collection_id }: FilterRow): Filter {
  return {
    id,
    name,
    definition: definitionFromText(definition),
    savedAt: saved_at,
    collectionId: collection_id,
  };
}

export async function findFilter(session: Session, name: string): Promise<Filter | null> {
  if (!isStorable(name)) return null;
  const row = await rows(session).where("name", "=", name).executeTakeFirst();
  return row ? toFilter(row) : null;
}

export async function filtersById(session: Session, ids: string[]): Promise<(Filter | null)[]> {
  const found = await rows(session)
    .where(isAmong(session, "id", ids))
    .execute();
  const byId = new Map(found.map((row) => [row.id, toFilter(row)]));
  return ids.map((id) => byId.get(id) ?? null);
}

export async function listFilters(
  session: Session,
  prefix: string,
  { after, limit }: PageRequest<[name: string]>,
): Promise<Filter[]> {
  const query = rows(session)
    .where(startsWith("name", prefix))
    .where("name", ">", after?.[0] ?? "");
  return (await query.orderBy("name").limit(limit).execute()).map(toFilter);
}

export async function lockFilter(
  tx: Session,
  name: string,
  mode: "wait" | "share" = "wait",
): Promise<Filter | null> {
  if (!isStorable(name)) return null;
  const row = await tx.locking(rows(tx).where("name", "=", name), mode).executeTakeFirst();
  return row ? toFilter(row) : null;
}

/** A filter of that name keeps its id. */
export async function putFilter(tx: Session, row: FilterRow): Promise<Filter> {
  const { collection_id, definition, saved_at } = row;
  const saved = await tx
    .on<Tables>()
    .insertInto("filters")
    .values(row)
    .onConflict((taken) =>
      taken.column("name").doUpdateSet({ collection_id, definition, saved_at }),
    )
    .returningAll()
    .executeTakeFirstOrThrow();
  return toFilter(saved);
}

export async function removeFilter(tx: Session, id: string): Promise<void> {
  await tx.on<Tables>().deleteFrom("filters").where("id", "=", id).execute();
}

export async function namesOfFiltersOn(session: Session, collectionId: number): Promise<string[]> {
  const query = session.on<Tables>().selectFrom("filters").select("name");
  const found = await query.where("collection_id", "=", collectionId).orderBy("name").execute();
  return found.map(({ name }) => name);
}
