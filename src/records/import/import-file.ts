// Imports a CSV, TSV, JSON, JSON Lines or .xlsx file, which may be gzipped, into a collection.
// What the file leaves open is an option or a Held, never a guess. Text streams, at any size.

import type { Caller } from "../../access/caller.js";
import { type Held, isHeld } from "../../base/held.js";
import { grouped } from "../../base/limits.js";
import { type Warning, warning } from "../../base/warning.js";
import type { Records } from "../api.js";
import type { RecordChanges } from "../record.js";
import { type ImportOptions, checkOptions } from "./options.js";
import { type ImportProgress, readRecords } from "./read-records.js";
import { replacedBy } from "./replace-span.js";
import type { ImportSource } from "./source.js";

export interface ImportRequest {
  collection: string;
  source: ImportSource;
  options?: ImportOptions | null;
  onProgress?(progress: ImportProgress): void;
}

export interface ImportResult extends RecordChanges {
  warnings: Warning[];
}

export async function importFile(
  records: Records,
  caller: Caller,
  request: ImportRequest,
): Promise<ImportResult | Held> {
  const { collection, source } = request;
  const options = checkOptions(request.options ?? {});
  if (isHeld(options)) return options;
  const replaces = replacedBy(options);
  if (isHeld(replaces)) return replaces;
  let warnings: Warning[] = [];
  const slices = readRecords(source, options, (progress) => {
    warnings = progress.warnings;
    request.onProgress?.(progress);
  });
  const operation = "text" in source ? "importRecords" : "importFile";
  const changes = await records.importRecords(caller, collection, slices, { replaces, operation });
  if (isHeld(changes)) return changes;
  if (options.rowKeys && changes.changed > 0) {
    const message = `Records that were overwritten by the row of the same number: ${grouped(changes.changed)}. To add each file to the earlier ones, give options.contentKeys in place of options.rowKeys.`;
    warnings.push(warning("ROWS_REPLACED", "options.rowKeys", message));
  }
  return { ...changes, warnings };
}
