// Opens what a table may be packed in: gzip, and an .xlsx workbook. Either is unpacked once just
// to be measured, so that one over the limit is refused before anything is kept or written.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable, pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import pLimit from "p-limit";
import { codeOf } from "../../base/errors.js";
import { type Held, invalid, isHeld, outOfRange } from "../../base/held.js";
import { entryScript } from "../../base/package-files.js";
import { FILE_FIELD, type ImportOptions, doesNotApply } from "./options.js";
import { type ByteSource, type ImportSource, evenPieces } from "./source.js";
import { type WorkbookJob, tooLarge } from "./workbook-job.js";

/** A workbook is read whole, and JavaScript has no longer string for one of its parts. */
const WORKBOOK_BYTES = 500_000_000;
const HEAP_PER_UNPACKED_BYTE = 5;
/** V8 would otherwise let garbage grow to several times the size of the sheet. */
const SMALL_HEAP = ["--max-semi-space-size=4", "--heap-growing-percent=30"];
const WORKBOOK_MINUTES = 10;
const GUNZIP_BYTES = 1024 * 1024;

/** So that the memory of several uploads does not add up. */
const oneWorkbook = pLimit(1);

/** The source as bytes of text. A workbook's sheet comes as CSV. */
export async function unpack(
  source: ImportSource,
  options: ImportOptions,
): Promise<ImportSource | Held> {
  const { encoding, sheet } = options;
  const noSheets = sheet == null ? null : doesNotApply("sheet", "an .xlsx workbook");
  const noEncoding = encoding == null ? null : doesNotApply("encoding", "the bytes of a text file");
  if ("text" in source) return noSheets ?? noEncoding ?? source;
  const file = (await startsWith(source, "1f8b")) ? await gunzipped(source) : source;
  if (isHeld(file)) return file;
  if (!(await startsWith(file, "504b0304"))) return noSheets ?? { ...file, encoding };
  const limit = source.unpackedLimit ?? WORKBOOK_BYTES;
  return noEncoding ?? oneWorkbook(() => sheetOf(file, { sheet: sheet ?? null, limit }));
}

async function startsWith(source: ByteSource, hex: string): Promise<boolean> {
  for await (const { bytes } of evenPieces(source.open()))
    return bytes.toString("hex", 0, hex.length / 2) === hex;
  return false;
}

async function gunzipped(source: ByteSource): Promise<ByteSource | Held> {
  const { unpackedLimit = Infinity } = source;
  // A failure of either stream reaches whoever reads the last one.
  const open = (): AsyncIterable<Buffer> =>
    pipeline(Readable.from(source.open()), createGunzip({ chunkSize: GUNZIP_BYTES }), () => {});
  let size = 0;
  try {
    for await (const { length } of open())
      if ((size += length) > unpackedLimit) return tooLarge(unpackedLimit);
  } catch (error) {
    if (!codeOf(error)?.startsWith("Z_")) throw error;
    return invalid(FILE_FIELD, "The file is gzip, but is damaged or cut short. Export it again.");
  }
  return { name: source.name?.replace(/\.gz$/i, ""), size, open };
}

/** In a process of its own: the library blocks its thread, and a small file can fill any heap. */
async function sheetOf(workbook: ByteSource, job: WorkbookJob): Promise<ByteSource | Held> {
  const heapMb = Math.ceil((HEAP_PER_UNPACKED_BYTE * job.limit) / 1e6);
  const script = entryScript("records/import/workbook");
  const flags = [`--max-old-space-size=${heapMb}`, ...SMALL_HEAP];
  const child = spawn(process.execPath, [...flags, script, JSON.stringify(job)], {
    // The library reads a date that is stored as text in the zone of its process.
    env: { ...process.env, TZ: "UTC" },
    stdio: ["pipe", "pipe", "ignore"],
    timeout: WORKBOOK_MINUTES * 60_000,
  });
  const chunks: Buffer[] = [];
  child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
  let unread: Error | null = null;
  const input = Readable.from(workbook.open()).on("error", (error) => {
    unread = error;
    child.kill();
  });
  // The child hangs up early on a file that it refuses.
  input.pipe(child.stdin).on("error", () => input.destroy());
  const [status] = (await once(child, "close")) as [number | null];
  if (unread) throw unread;
  if (status === 2) return JSON.parse(Buffer.concat(chunks).toString()) as Held;
  if (status === 1) throw new Error("The reader of workbooks could not be started.");
  if (status !== 0 && status !== 3) {
    return outOfRange(
      FILE_FIELD,
      `The workbook takes over ${heapMb} MB or ${WORKBOOK_MINUTES} minutes to read. Remove any stray cells far from the table, or save the sheet as CSV.`,
    );
  }
  const size = chunks.reduce((sum, { length }) => sum + length, 0);
  return { size, isSheet: true, hasErrorCells: status === 3, open: () => Readable.from(chunks) };
}
