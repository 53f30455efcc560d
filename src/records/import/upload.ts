import { type Held, invalid, outOfRange } from "../../base/held.js";
import type { ImportSource } from "./source.js";

/** In base64, this still fits in a request of 16 MiB. */
export const UPLOAD_BYTES = 12_000_000;
const UNPACKED_BYTES = 100_000_000;

/** A file that was sent through the API. Line ends in the base64 are passed over. */
export function uploadedFile(base64: string): ImportSource | Held {
  const digits = base64.replace(/[\r\n]/g, "").replace(/={1,2}$/, "");
  // Node's decoder would skip what it cannot read, and so change the file.
  if (/[^A-Za-z0-9+/]/.test(digits) || digits.length % 4 === 1) {
    return invalid(
      "base64",
      "base64 is not base64. Send the file's bytes in the standard alphabet, with no data: prefix.",
    );
  }
  const bytes = Buffer.from(digits, "base64");
  if (bytes.length > UPLOAD_BYTES) {
    return outOfRange("base64", "The file is over the limit of 12 MB. Use duly import for it.");
  }
  return {
    unpackedLimit: UNPACKED_BYTES,
    async *open() {
      yield bytes;
    },
  };
}
