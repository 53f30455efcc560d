// Opens what a table may be packed in: gzip, and an .xlsx workbook. Either is unpacked once just
// to be measured, so that one over the limit is refused before anything is kept or written.

import { Readable, pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { codeOf } from "../../base/errors.js";
import { type Held, invalid, isHeld } from "../../base/held.js";
import { FILE_FIELD, type ImportOptions, doesNotApply } from "./options.js";
import { type ByteSource, type ImportSource, firstBytes, tooLarge } from "./source.js";

const GUNZIP_BYTES = 1024 * 1024;
const GZIP = "1f8b";
const ZIP = "504b0304";
const NOT_TEXT: [signature: string, what: string, advice: string][] = [
  ["d0cf11e0", "an .xls workbook, or one with a password", "Save the sheet as CSV or .xlsx."],
  [GZIP, "compressed with gzip twice", "Unpack it first."],
  ["255044462d", "a PDF", "Export the data as CSV or JSON."],
];

export async function unpack(
  source: ImportSource,
  { encoding, sheet }: ImportOptions,
): Promise<ImportSource | { workbook: ByteSource } | Held> {
  const noSheets = sheet == null ? null : doesNotApply("sheet", "an .xlsx workbook");
  const noEncoding = encoding == null ? null : doesNotApply("encoding", "the bytes of a text file");
  if ("text" in source) return noSheets ?? noEncoding ?? source;
  const file = (await signatureOf(source)).startsWith(GZIP) ? await gunzipped(source) : source;
  if (isHeld(file)) return file;
  const signature = await signatureOf(file);
  if (signature.startsWith(ZIP)) return noEncoding ?? { workbook: file };
  for (const [start, what, advice] of NOT_TEXT) {
    if (signature.startsWith(start)) return invalid(FILE_FIELD, `The file is ${what}. ${advice}`);
  }
  return noSheets ?? { ...file, encoding };
}

/** The first bytes, in hexadecimal. */
async function signatureOf(source: ByteSource): Promise<string> {
  return (await firstBytes(source)).toString("hex", 0, 8);
}

async function gunzipped(source: ByteSource): Promise<ByteSource | Held> {
  const { unpackedLimit } = source;
  // A failure of either stream reaches whoever reads the last one.
  const open = (): AsyncIterable<Buffer> =>
    pipeline(Readable.from(source.open()), createGunzip({ chunkSize: GUNZIP_BYTES }), () => {});
  let size = 0;
  try {
    for await (const { length } of open()) {
      size += length;
      if (unpackedLimit !== undefined && size > unpackedLimit) return tooLarge(unpackedLimit);
    }
  } catch (error) {
    if (!codeOf(error)?.startsWith("Z_")) throw error;
    return invalid(FILE_FIELD, "The file is gzip, but is damaged or cut short. Export it again.");
  }
  return { name: source.name?.replace(/\.gz$/i, ""), size, unpackedLimit, open };
}
