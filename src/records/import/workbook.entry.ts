// Reads an .xlsx workbook on standard input, and writes one sheet as CSV on standard output.
// With exit status 2 the output is a Held, as JSON. The argument is a `WorkbookJob`.
// Status 3 is a success too, for a workbook in which some cells show an error.

import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import type { Sheet } from "read-excel-file/node";
import { type Entry, Parse } from "unzipper-esm";
import { type Held, ambiguous, invalid, isHeld, notFound, quote } from "../../base/held.js";
import { SLICE_ROWS, slicesOf } from "../slices.js";
import { FILE_FIELD } from "./options.js";
import { type Cell, numberText, sheetRows } from "./sheet-cells.js";
import { MAX_CHOICES, foldName } from "./table.js";
import { type WorkbookJob, tooLarge } from "./workbook-job.js";

const job = JSON.parse(process.argv[2]!) as WorkbookJob;
const UNREADABLE = invalid(
  FILE_FIELD,
  "The file is a zip archive, but no .xlsx workbook that can be read. Save the sheet as CSV, or unpack the archive.",
);

/** How a sheet marks a cell such as #N/A, which the library reads as empty. */
const ERROR_CELL = ' t="e"';

function hold(held: Held): Promise<never> {
  return new Promise(() => process.stdout.write(JSON.stringify(held), () => process.exit(2)));
}

/** Unpacks every part as the library will, keeping only the small one with the workbook's settings. */
async function measure(bytes: Buffer): Promise<{ settings: string; hasErrors: boolean } | Held> {
  const entries = Parse({ forceStream: true });
  entries.end(bytes);
  let [declared, found, settings, hasErrors] = [0, 0, "", false];
  for await (const entry of entries as AsyncIterable<Entry>) {
    // The library sets aside what a part declares, and the declaration may be wrong either way.
    declared += (entry.vars as { uncompressedSize?: number }).uncompressedSize ?? 0;
    if (declared > job.limit) return tooLarge(job.limit);
    let text = "";
    for await (const chunk of entry as AsyncIterable<Buffer>) {
      if ((found += chunk.length) > job.limit) return tooLarge(job.limit);
      if (entry.path === "xl/workbook.xml") settings += chunk.toString("latin1");
      if (!entry.path.startsWith("xl/worksheets/")) continue;
      text = text.slice(-ERROR_CELL.length) + chunk.toString("latin1");
      hasErrors ||= text.includes(ERROR_CELL);
    }
  }
  return { settings, hasErrors };
}

function chooseSheet(sheets: Sheet<string>[], wanted: string | null): Cell[][] | Held {
  const filled = sheets.filter(({ data }) => data.length > 0);
  const names = filled.slice(0, MAX_CHOICES).map(({ sheet }) => sheet);
  if (wanted === null && filled.length > 1) {
    return ambiguous(
      "options.sheet",
      `Several sheets have rows: ${names.slice(0, 5).map(quote).join(", ")}. Choose one with options.sheet.`,
      names,
    );
  }
  const chosen =
    wanted === null ? filled[0] : sheets.find(({ sheet }) => foldName(sheet) === foldName(wanted));
  if (chosen || wanted === null) return (chosen?.data ?? []) as Cell[][];
  return notFound(
    "options.sheet",
    `The workbook has no sheet ${quote(wanted)}. Give options.sheet one of its sheets.`,
    names,
  );
}

async function convert(): Promise<Held | null> {
  const bytes = await buffer(process.stdin);
  const measured = await measure(bytes);
  if (isHeld(measured)) return measured;
  // Loaded only now, so that a refusal does not wait for them.
  const { default: readWorkbook } = await import("read-excel-file/node");
  const { stringify } = await import("csv-stringify/sync");
  const cells = chooseSheet(await readWorkbook(bytes, { parseNumber: numberText }), job.sheet);
  if (isHeld(cells)) return cells;
  // Cells can share one long text, and so be far larger than the parts that hold them.
  let size = 0;
  for (const row of cells)
    for (const cell of row) size += 1 + (typeof cell === "string" ? cell.length : 0);
  if (size > job.limit) return tooLarge(job.limit);
  for (const rows of slicesOf(sheetRows(cells, measured.settings), SLICE_ROWS)) {
    const text = stringify(rows, { quoted_match: /[\r\n]/ });
    if (!process.stdout.write(text)) await once(process.stdout, "drain");
  }
  if (measured.hasErrors) process.exitCode = 3;
  return null;
}

// On a damaged archive the libraries may also throw outside any promise, or never answer.
let isDone = false;
process.once("uncaughtException", () => void hold(UNREADABLE));
process.once("beforeExit", () => isDone || void hold(UNREADABLE));
const held = await convert().catch(() => UNREADABLE);
isDone = true;
if (held) await hold(held);
