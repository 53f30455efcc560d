// Turns a file's bytes into text: as its byte-order mark says, or else `encoding`, or else as UTF-8.
// Nothing is guessed. Bytes that are no text in that encoding are held.

import { isUtf8 } from "node:buffer";
import type { Encoding } from "iconv-lite";
import { type Held, ambiguous, invalid, quote } from "../../base/held.js";
import { loadIconv } from "../../base/libraries.cjs";

/** Null for bytes that are no text in its encoding. */
export type Decoder = (bytes: Buffer, isLast: boolean) => string | null;

const BYTE_ORDER_MARKS: [mark: RegExp, encoding: string][] = [
  [/^(?:fffe0000|0000feff)/, "utf-32"],
  [/^efbbbf/, "utf-8"],
  [/^fffe/, "utf-16le"],
  [/^feff/, "utf-16be"],
];
const LIKELY_ENCODINGS = [
  ["windows-1252", "windows-1250", "windows-1251", "windows-1253", "windows-1254", "macintosh"],
  ["shift_jis", "gbk", "big5", "euc-kr"],
].flat();
const EXCERPT_BYTES = 48;

export function markedEncoding(start: Buffer): string | undefined {
  return BYTE_ORDER_MARKS.find(([mark]) => mark.test(start.toString("hex", 0, 4)))?.[1];
}

export function decoderFor(encoding: string): Decoder {
  // iconv-lite shows bad bytes as U+FFFD, which a Unicode file may also hold as a character.
  if (/^utf-(?:8|16le|16be)$/.test(encoding)) {
    const decoder = new TextDecoder(encoding, { fatal: true });
    return (bytes, isLast) => {
      try {
        return decoder.decode(bytes, { stream: !isLast });
      } catch {
        return null;
      }
    };
  }
  // Node 20's own TextDecoder reads Windows-1252 as Latin-1, with no euro sign.
  const decoder = loadIconv().getDecoder(encoding as Encoding);
  return (bytes, isLast) => {
    const text = decoder.write(bytes) + ((isLast && decoder.end()) || "");
    return text.includes("\uFFFD") ? null : text;
  };
}

/** `bytes` begin on `firstLine`, in a file whose encoding was given or marked. */
export function notInEncoding(encoding: string, bytes: Buffer, firstLine: number): Held {
  const [good = ""] = loadIconv()
    .decode(bytes, encoding)
    .replace(/^\uFFFD+/, "")
    .split("\uFFFD");
  return invalid(
    "options.encoding",
    `Line ${firstLine + good.split(/\r\n?|\n/).length - 1} has bytes that are no text in ${quote(encoding)}. Correct options.encoding, or save the file again as UTF-8.`,
  );
}

/** Shows the first line of `bytes` that is not UTF-8 in each likely encoding, for a person to choose. */
export function notUtf8(bytes: Buffer, firstLine: number): Held {
  // Latin-1 has one character for each byte. A later piece may begin inside a character.
  const whole = bytes.toString("latin1").replace(firstLine > 1 ? /^[\x80-\xbf]{0,3}/ : "", "");
  const lines = whole.split(/\r\n?|\n/).map((line) => Buffer.from(line, "latin1"));
  const index = Math.max(
    0,
    lines.findIndex((line) => !isUtf8(line)),
  );
  const line = lines[index]!;
  const from = Math.max(0, line.findIndex((byte) => byte > 0x7f) - EXCERPT_BYTES / 3);
  return whichEncoding(firstLine + index, line.subarray(from), LIKELY_ENCODINGS);
}

/** UTF-16 with no byte-order mark passes for UTF-8, with a zero byte beside each Latin letter. */
export function checkUnmarkedUtf16(start: Buffer): Held | null {
  return start.subarray(0, 2).includes(0)
    ? whichEncoding(1, start, ["utf-16le", "utf-16be"])
    : null;
}

function whichEncoding(line: number, bytes: Buffer, encodings: string[]): Held {
  const namesByText = new Map<string, string[]>();
  for (const encoding of encodings) {
    const text = decoderFor(encoding)(bytes.subarray(0, EXCERPT_BYTES), false);
    if (text !== null) namesByText.set(text, [...(namesByText.get(text) ?? []), encoding]);
  }
  const readings = [...namesByText].map(
    ([text, names]) => `${quote(text)} in ${names.join(" or ")}`,
  );
  return ambiguous(
    "options.encoding",
    `Line ${line} is not UTF-8. It reads ${readings.join("; ")}. Give options.encoding the one that is right, or save the file as UTF-8.`,
    [...namesByText.values()].flat(),
  );
}
