// What the database remembers of declarations: the order in which it first saw them, which one was
// applied last, and which application each declared schedule belongs to.
import { sql } from "kysely";
import type { TableSet } from "../../db/migrate.js";
import type { Session } from "../../db/session.js";

export interface AppRow {
  app: string;
  /** The digest of the declaration that was applied last. Null while a save may be half done. */
  applied: string | null;
  /** A digest of the stored schedules and groups as that left them. It shows later edits by others. */
  outcome: string | null;
  /** As JSON, the names of the schedules whose edit waits for their state to change. */
  waiting: string;
  /** The id of the server that is applying a declaration. It counts only while that server is live. */
  applying: string | null;
}

interface Tables {
  declared_apps: AppRow;
  /** `position` rises with each declaration that an application brings for the first time. */
  declarations: { app: string; digest: string; position: number };
  declared_schedules: { name: string; app: string };
}

export const declarationTables: TableSet = {
  name: "declarations",
  tables: { declared_apps: ["app"], declarations: ["digest"], declared_schedules: ["name"] },
  migrations: [
    ({ integer, text }) => [
      `create table declared_apps (
        app ${text} primary key, applied ${text}, outcome ${text},
        waiting ${text} not null default '[]', applying ${text}
      )`,
      `create table declarations (digest ${text} primary key, app ${text} not null, position ${integer} not null)`,
      `create table declared_schedules (name ${text} primary key, app ${text} not null)`,
    ],
  ],
};

export function findApp(session: Session, app: string): Promise<AppRow | undefined> {
  return session
    .on<Tables>()
    .selectFrom("declared_apps")
    .selectAll()
    .where("app", "=", app)
    .executeTakeFirst();
}

/** Creates the application's row if it has none, and locks it until the commit. */
export async function lockApp(tx: Session, app: string): Promise<void> {
  await tx
    .on<Tables>()
    .insertInto("declared_apps")
    .values({ app, waiting: "[]" })
    .onConflict((conflict) => conflict.column("app").doUpdateSet({ app }))
    .execute();
}

export async function updateApp(tx: Session, app: string, changes: Partial<AppRow>): Promise<void> {
  await tx.on<Tables>().updateTable("declared_apps").set(changes).where("app", "=", app).execute();
}

/** Those of the declarations that the database has seen, the newest first. */
export function findDeclarations(
  session: Session,
  digests: readonly string[],
): Promise<{ app: string; digest: string }[]> {
  return session
    .on<Tables>()
    .selectFrom("declarations")
    .select(["app", "digest"])
    .where("digest", "in", digests)
    .orderBy("position", "desc")
    .execute();
}

/** A declaration that is known already keeps its place in the order. */
export async function rememberDeclaration(tx: Session, app: string, digest: string): Promise<void> {
  const position = sql<number>`(select coalesce(max(position), 0) + 1 from ${tx.table("declarations")})`;
  await tx
    .on<Tables>()
    .insertInto("declarations")
    .values({ app, digest, position })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Every declared schedule's application, by the schedule's name. */
export async function findOwners(session: Session): Promise<Map<string, string>> {
  const rows = await session.on<Tables>().selectFrom("declared_schedules").selectAll().execute();
  return new Map(rows.map(({ name, app }) => [name, app]));
}

export async function own(tx: Session, app: string, names: readonly string[]): Promise<void> {
  if (names.length === 0) return;
  await tx
    .on<Tables>()
    .insertInto("declared_schedules")
    .values(names.map((name) => ({ name, app })))
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ app }))
    .execute();
}

export async function disown(tx: Session, name: string): Promise<void> {
  await tx.on<Tables>().deleteFrom("declared_schedules").where("name", "=", name).execute();
}
