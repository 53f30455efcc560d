import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { codeOf, messageOf, SetupError } from "../base/errors.js";
import { type Held, invalid, outOfRange } from "../base/held.js";

const MEBIBYTE = 1024 * 1024;

/** A UTF-8 file without its byte order mark, or standard input for `-`. */
export async function readText(file: string, mostMebibytes: number): Promise<string | Held> {
  const end = mostMebibytes * MEBIBYTE;
  const source = file === "-" ? process.stdin : createReadStream(file);
  const bytes = await buffer(upTo(source, end)).catch((error: unknown) => {
    const cause = codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error);
    throw new SetupError(`Cannot read ${file}: ${cause}.`);
  });
  if (bytes.length > end) {
    return outOfRange(null, `${file} is over the limit of ${mostMebibytes} MiB. Split it.`);
  }
  if (isUtf8(bytes) && !bytes.includes(0)) return new TextDecoder().decode(bytes);
  return invalid(null, `${file} is not UTF-8 text. Save it as UTF-8.`);
}

/** Stops once more than `bytes` have come. */
async function* upTo(source: AsyncIterable<Buffer>, bytes: number): AsyncIterable<Buffer> {
  let left = bytes;
  for await (const chunk of source) {
    yield chunk;
    left -= chunk.length;
    if (left < 0) return;
  }
}
