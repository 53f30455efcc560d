// Walks the outside of a JSON document and cuts each record out as text, so that no more than one
// record is ever in memory. JSON.parse checks what is inside a record.

import { type Held, invalid, outOfRange, quote } from "../../base/held.js";
import { FILE_FIELD } from "./options.js";
import { type Splitter, count } from "./source.js";
import { MAX_ROW_CHARACTERS } from "./table.js";

export interface JsonPiece {
  text: string;
  line: number;
  depth: number;
  /** How many members its objects have in all, as written. */
  members: number;
}

/** What a walk has seen outside the records. */
export interface JsonOutline {
  topValues: number;
  /** The dotted paths of members, outside any array, each with its line and how it starts. */
  members: Map<string, string>;
  /** Those of them that are arrays, and whether each holds objects. */
  arrays: Map<string, boolean>;
}

interface Frame {
  isArray: boolean;
  path: string;
  key: string;
  expects: "key" | "colon" | "value" | "comma";
}

const [LF, CR, QUOTE, COLON, BACKSLASH] = [10, 13, 34, 58, 92];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];
/** Spaces, and what people leave around JSON: comments and the fence of a code block. */
export const FILLER = /(?:\s+|(?:\/\/|```).*)*/y;
const SCALAR = /"[^"\\\r\n]*(?:\\.?[^"\\\r\n]*)*"?|[^\s,:[\]{}"]+/y;
const MAX_OUTLINE = 1000;

/**
 * `recordsPath` is the array of records in each top-level object; with "" the top level holds the
 * records itself, in an array or one after another; with null nothing is cut out.
 */
export class JsonSplitter implements Splitter<JsonPiece> {
  readonly outline: JsonOutline = { topValues: 0, members: new Map(), arrays: new Map() };
  private readonly frames: Frame[] = [];
  private text = "";
  private at = 0;
  private line = 1;

  constructor(private readonly recordsPath: string | null) {}

  push(piece: string, isLast: boolean, records: JsonPiece[]): Held | null {
    // Unlike +, join makes a flat string, which is quicker to scan.
    this.text = [this.text.slice(this.at), piece].join("");
    this.at = 0;
    while (this.skipFiller(isLast)) {
      const step = this.step(isLast, records);
      if (step === false) break;
      if (step !== true) return step;
    }
    if (this.text.length - this.at > MAX_ROW_CHARACTERS) {
      return outOfRange(
        FILE_FIELD,
        `Line ${this.line}: the value is over the limit of 256 KiB for one record. Close any bracket that it leaves open, shorten it, or give options.recordsPath.`,
      );
    }
    if (!isLast || (this.frames.length === 0 && this.at === this.text.length)) return null;
    return invalid(
      FILE_FIELD,
      `Line ${this.line}: the JSON is never closed. Check that the file is not cut short.`,
    );
  }

  /** False when the text is used up, or may end inside a comment or a line end. */
  private skipFiller(isLast: boolean): boolean {
    const next = this.text[this.at];
    if (next === "{" || next === ",") return true;
    FILLER.lastIndex = this.at;
    const filler = FILLER.exec(this.text)![0];
    const end = this.at + filler.length;
    if (!isLast && end >= this.text.length - 2) return false;
    if (filler !== "") this.line += count(filler, "\n") || count(filler, "\r");
    this.at = end;
    return end < this.text.length;
  }

  /** Takes one token or record. False when it needs more text. */
  private step(isLast: boolean, records: JsonPiece[]): boolean | Held {
    const frame = this.frames.at(-1);
    const mark = this.text[this.at];
    if (mark === "," || mark === ":") {
      if (frame ? frame.expects !== (mark === "," ? "comma" : "colon") : mark === ":") {
        return this.unexpected();
      }
      if (frame) frame.expects = mark === "," && !frame.isArray ? "key" : "value";
    } else if (mark === "]" || mark === "}") {
      const isBetween = frame?.expects === "comma" || frame?.expects === "key";
      if (mark === "]" ? !frame?.isArray : frame?.isArray || !isBetween) return this.unexpected();
      this.frames.pop();
    } else if (frame?.expects === "comma" || frame?.expects === "colon") {
      return this.unexpected();
    } else if (mark === "{" || mark === "[") {
      return frame?.expects === "key" ? this.unexpected() : this.open(mark, frame, records);
    } else {
      return this.readScalar(frame, isLast);
    }
    this.at++;
    return true;
  }

  private open(mark: string, frame: Frame | undefined, records: JsonPiece[]): boolean | Held {
    const isRecord = this.holdsRecords(frame) && (frame !== undefined || mark === "{");
    if (isRecord && mark === "[") return this.notRecord();
    if (isRecord || frame?.isArray) {
      const piece = this.cutOut();
      if (!piece) return false;
      if (isRecord) records.push(piece);
      else if (mark === "{" && frame?.path) this.outline.arrays.set(frame.path, true);
    } else {
      const isArray = mark === "[";
      const path = frame ? pathOf(frame) : "";
      if (this.frames.length >= MAX_OUTLINE) return this.unexpected();
      const isListed =
        isArray && (path === this.recordsPath || this.outline.arrays.size < MAX_OUTLINE);
      if (isListed && !this.outline.arrays.has(path)) this.outline.arrays.set(path, false);
      this.frames.push({ isArray, path, key: "", expects: isArray ? "value" : "key" });
      this.at++;
    }
    if (frame) frame.expects = "comma";
    else this.outline.topValues++;
    return true;
  }

  private holdsRecords(frame: Frame | undefined): boolean {
    return frame ? frame.isArray && frame.path === this.recordsPath : this.recordsPath === "";
  }

  private readScalar(frame: Frame | undefined, isLast: boolean): boolean | Held {
    SCALAR.lastIndex = this.at;
    const token = SCALAR.exec(this.text)![0];
    if (!isLast && this.at + token.length === this.text.length) return false;
    let value: unknown;
    try {
      value = JSON.parse(token);
    } catch {
      return this.unexpected();
    }
    if (!frame || this.holdsRecords(frame)) return this.notRecord();
    if (frame.expects === "key") {
      if (typeof value !== "string") return this.unexpected();
      frame.key = value;
      if (this.outline.members.size < MAX_OUTLINE)
        this.outline.members.set(pathOf(frame), this.excerpt());
    }
    frame.expects = frame.expects === "key" ? "colon" : "comma";
    this.at += token.length;
    return true;
  }

  /** Up to the matching bracket. A line end inside a string stops it early, for JSON.parse to refuse. */
  private cutOut(): JsonPiece | null {
    const { text } = this;
    let [level, depth, members, lines] = [0, 0, 0, 0];
    let at = this.at;
    do {
      if (at >= text.length) return null;
      const code = text.charCodeAt(at++);
      if (code === QUOTE) {
        at = endOfString(text, at);
        if (at >= text.length) return null;
        if (text.charCodeAt(at++) !== QUOTE) break;
      } else if (code === COLON) members++;
      else if (code === OPEN_OBJECT || code === OPEN_ARRAY) depth = Math.max(depth, ++level);
      else if (code === CLOSE_OBJECT || code === CLOSE_ARRAY) level--;
      else if (code === LF || (code === CR && text.charCodeAt(at) !== LF)) lines++;
    } while (level > 0);
    const piece = { text: text.slice(this.at, at), line: this.line, depth, members };
    this.at = at;
    this.line += lines;
    return piece;
  }

  private excerpt(): string {
    return `Line ${this.line}: ${quote(/^.{0,40}/.exec(this.text.slice(this.at))![0])}`;
  }

  private unexpected(): Held {
    return invalid(FILE_FIELD, `${this.excerpt()} is not valid JSON here. Correct it.`);
  }

  private notRecord(): Held {
    return invalid(
      FILE_FIELD,
      `${this.excerpt()} is not a record. Write each record as an object, such as {"id": "a", "date": "2026-03-10"}.`,
    );
  }
}

function endOfString(text: string, from: number): number {
  let at = from;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE || code === LF) break;
    if (code === BACKSLASH) at++;
  }
  return at;
}

function pathOf({ path, key }: Frame): string {
  return path === "" ? key : `${path}.${key}`;
}
