// Where `duly import` and `duly export` find the records: in a database, or through a server.
import { type Command, Option } from "commander";
import type { OpenedRecords } from "../app/open-records.js";
import { printNote } from "./output.js";

export interface LocationFlags {
  db: string;
  url?: string;
}

/** Unlike the other commands' --url, it has no default: without it the database is opened. */
export function serverOption(): Option {
  return new Option("--url <url>", "go through this server, unless a database is named").env(
    "DULY_URL",
  );
}

/** The server to go through, if any. A flag counts before a variable, and else the database does. */
export function serverOf(command: Command): string | null {
  const [db, url] = [command.getOptionValueSource("db"), command.getOptionValueSource("url")];
  if (db === "cli" && url === "cli") command.error("error: give either --db or --url.");
  return db === "default" || url === "cli" ? (command.opts<LocationFlags>().url ?? null) : null;
}

/** Says so if it creates the database, since the user may have meant one that exists. */
export async function openDatabase(location: string): Promise<OpenedRecords> {
  const { openRecords } = await import("../app/open-records.js");
  const opened = await openRecords(location);
  if (opened.createdIn !== null) {
    printNote(
      `Note: Created a new database at ${opened.createdIn}. For a server's, give its --db, or its --url.`,
    );
  }
  return opened;
}
