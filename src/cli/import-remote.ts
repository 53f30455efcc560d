// `duly import` through a server's API.
import { type Held, outOfRange } from "../base/held.js";
import type { Client, ImportOptions as ApiOptions } from "../client/index.js";
import type { FileSource } from "../records/import/file-source.js";
import type { ImportResult } from "../records/import/import-file.js";
import type { ImportOptions } from "../records/import/options.js";
import { UPLOAD_BYTES } from "../records/import/upload.js";
import { collect } from "./connect.js";

export async function importOnServer(
  client: Client,
  collection: string,
  source: FileSource,
  options: ImportOptions,
): Promise<ImportResult | Held> {
  if (source.size > UPLOAD_BYTES) {
    return outOfRange(
      "db",
      `${source.name} is over the limit of 12 MB for a request to the server. Name the server's database with --db or DULY_DB, which takes any size.`,
    );
  }
  const base64 = Buffer.concat(await collect(source.open())).toString("base64");
  const result = await client.importFile({ collection, base64, options: options as ApiOptions });
  if (result.__typename === "Held") return { ...result, held: true };
  const { added, changed, unchanged, deleted, warnings } = result;
  return { added, changed, unchanged, deleted, warnings };
}
