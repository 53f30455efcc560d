// The mark that `duly backup` leaves in the file that it writes, by which the first server on that
// file knows that it was restored. It is in SQLite's header, so a file of any format can carry it.
import type { Session } from "./session.js";

export const SET_BACKUP_MARK = "pragma user_version = 1";

export async function hasBackupMark(session: Session): Promise<boolean> {
  if (session.dialect !== "sqlite") return false;
  const { rows } = await session.run({ sql: "pragma user_version", parameters: [] });
  return (rows as { user_version: number }[])[0]?.user_version === 1;
}

export async function clearBackupMark(tx: Session): Promise<void> {
  await tx.run({ sql: "pragma user_version = 0", parameters: [] });
}
