import { isAscii, isUtf8 } from "node:buffer";
import { type Held, ambiguous, invalid, quote } from "../../base/held.js";
import { iconv } from "./iconv.js";
import { FILE_FIELD } from "./options.js";

const SAVE_AS_UTF8 = "Save the file as UTF-8, or name its encoding with options.encoding.";

/** How many bytes `decoderFor` wants to see, if the file has them. */
export const SIGNATURE_BYTES = 64;

const NOT_TEXT: [signature: RegExp, what: string, advice: string][] = [
  [/^d0cf11e0/, "an .xls workbook, or one with a password", "Save the sheet as CSV or .xlsx."],
  [/^1f8b/, "compressed with gzip twice", "Unpack it first."],
  [/^255044462d/, "a PDF", "Export the data as CSV or JSON."],
  [/^(fffe0000|0000feff)/, "UTF-32", SAVE_AS_UTF8],
];

export interface Decoder {
  readonly encoding?: "UTF-8" | "Windows-1252" | null;
  /** `line` is where these bytes start. The last call has `isLast` set. */
  decode(bytes: Buffer, line: number, isLast: boolean): string | Held;
}

export function decoderFor(start: Buffer): Decoder | Held {
  const hex = start.toString("hex", 0, SIGNATURE_BYTES);
  for (const [signature, what, advice] of NOT_TEXT) {
    if (signature.test(hex)) return invalid(FILE_FIELD, `The file is ${what}. ${advice}`);
  }
  if (/^(fffe|(?!00)..00(?!00)..00)/.test(hex)) return utf16Decoder("utf-16le");
  if (/^(feff|00(?!00)..00)/.test(hex)) return utf16Decoder("utf-16be");
  return new ByteDecoder();
}

function utf16Decoder(encoding: string): Decoder {
  const decoder = new TextDecoder(encoding, { fatal: true });
  return {
    decode(bytes, line, isLast) {
      try {
        return decoder.decode(bytes, { stream: !isLast });
      } catch {
        return invalid(
          FILE_FIELD,
          `The file is UTF-16, but is damaged or cut short on or after line ${line}. ${SAVE_AS_UTF8}`,
        );
      }
    },
  };
}

/** Accented letters and curly quotes of UTF-8, as Windows-1252 would show them. */
const UTF8_IN_BYTES =
  /[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\x84][\x80-\xbf]|\xf0\x9f[\x80-\xbf]{2}|(?:[\xc4-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}){2}/;
/** An unassigned byte, or a capital inside a word, where Mac Roman has its small accents. */
const NOT_WINDOWS_1252 = /\uFFFD|[a-z][ŽŸŠ]|[ŽŸ](?<=[A-Z].)[a-z]/;
/** Other scripts come out as whole words of accents, which western languages hardly have. */
const RUN_OF_ACCENTS = /[¡-ÿƒŠŒŽšœžŸ†‡ˆ‰˜]{4,}/g;
const WESTERN_RUN = /^[äöüßéèêàçñæøåáíóúýþð«»°²³½£§]+$/i;

/**
 * UTF-8 or Windows-1252. The two agree on ASCII, so the first other byte decides, however late it
 * comes, and the rest of the file has to bear that out.
 */
class ByteDecoder implements Decoder {
  encoding: "UTF-8" | "Windows-1252" | null = null;
  private carried: Buffer = Buffer.alloc(0);

  decode(next: Buffer, line: number, isLast: boolean): string | Held {
    const all = this.carried.length === 0 ? next : Buffer.concat([this.carried, next]);
    const end = isLast ? all.length : safeEnd(all);
    this.carried = Buffer.from(all.subarray(end));
    const bytes = all.subarray(0, end);
    if (isAscii(bytes)) return bytes.toString("latin1");
    if (this.encoding !== "Windows-1252" && isUtf8(bytes)) {
      this.encoding = "UTF-8";
      return bytes.toString("utf8");
    }
    if (this.encoding === "UTF-8") return notUtf8(bytes, line);
    const raw = bytes.toString("latin1");
    const mixedAt = raw.search(UTF8_IN_BYTES);
    if (mixedAt >= 0 && this.encoding === null) return notUtf8(bytes, line);
    if (mixedAt >= 0) return mixed(raw, mixedAt, line, "is UTF-8, but earlier lines are not");
    this.encoding = "Windows-1252";
    const text = iconv().decode(bytes, "windows-1252");
    return checkWestern(text, line) ?? text;
  }
}

/** Cuts after an ASCII byte, so that no character or word of accents is judged in halves. */
function safeEnd(bytes: Buffer): number {
  const nearEnd = Math.max(0, bytes.length - 1024);
  for (let end = bytes.length; end > nearEnd; end--) if (bytes[end - 1]! < 0x80) return end;
  if (nearEnd === 0) return 0;
  let end = bytes.length - 1;
  while (end > bytes.length - 4 && (bytes[end]! & 0xc0) === 0x80) end--;
  return end;
}

function checkWestern(text: string, line: number): Held | null {
  const foreign = [...text.matchAll(RUN_OF_ACCENTS)].find(([run]) => !WESTERN_RUN.test(run));
  const at = foreign?.index ?? text.search(NOT_WINDOWS_1252);
  if (at < 0) return null;
  return ambiguous(
    FILE_FIELD,
    `${describe(text, at, line)} is not UTF-8, and makes no sense as Windows-1252. ${SAVE_AS_UTF8}`,
  );
}

function notUtf8(bytes: Buffer, line: number): Held {
  const text = bytes.toString("utf8");
  return mixed(text, text.indexOf("\uFFFD"), line, "is not UTF-8, but the rest of the file is");
}

function mixed(text: string, at: number, line: number, what: string): Held {
  return invalid(FILE_FIELD, `${describe(text, at, line)} ${what}. ${SAVE_AS_UTF8}`);
}

function describe(text: string, at: number, firstLine: number): string {
  const lines = text.slice(0, at).split(/\r\n?|\n/);
  const excerpt = lines.at(-1)!.slice(-30) + /^.{0,30}/.exec(text.slice(at))![0];
  return `Line ${firstLine + lines.length - 1}: ${quote(excerpt)}`;
}
