// Where a record's key comes from: one column, several, the row's number, or the row's content.

import { hash } from "node:crypto";
import { type Held, outOfRange } from "../../base/held.js";
import { grouped } from "../../base/limits.js";
import { isObject } from "./json-record.js";
import type { Field } from "./table.js";

/** Each takes about 50 bytes until the import ends. */
const MAX_CONTENT_KEYS = 5_000_000;
/** 96 bits, so that no two different rows of any collection share a key by chance. */
const HASH_DIGITS = 24;

/** Several columns as one. It is empty only where all of them are. */
export function joinedField(fields: Field[]): Field {
  return {
    name: fields.map(({ name }) => name).join("/"),
    read(row) {
      const cells = fields.map((field) => field.read(row).replace(/[/\\]/g, "\\$&"));
      return cells.some((cell) => cell !== "") ? cells.join("/") : "";
    },
  };
}

/** These keys are stored, so the same row must get the same key in every release. */
export class ContentKeys {
  /** In many maps, since growing one large map would stop the event loop. */
  private readonly counts = Array.from({ length: 256 }, () => new Map<number, number>());
  private rows = 0;

  /** `content` is JSON. The order of its fields, and fields of empty text, make no difference. */
  next(content: string, line: number): string | Held {
    if (++this.rows > MAX_CONTENT_KEYS) {
      return outOfRange(
        "options.contentKeys",
        `Line ${line} is past the limit of ${grouped(MAX_CONTENT_KEYS)} rows for options.contentKeys. Split the file by date.`,
      );
    }
    const digest = hash("sha256", JSON.stringify(JSON.parse(content), inOrder));
    const counts = this.counts[Number.parseInt(digest.slice(0, 2), 16)]!;
    const identity = Number.parseInt(digest.slice(2, 15), 16);
    const count = (counts.get(identity) ?? 0) + 1;
    counts.set(identity, count);
    return [digest.slice(0, HASH_DIGITS), count].join("-");
  }
}

function inOrder(_name: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  const filled = Object.entries(value).filter(([, member]) => member !== "");
  return Object.fromEntries(filled.sort(([a], [b]) => (a < b ? -1 : 1)));
}
