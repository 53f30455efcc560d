// The parts of an .xlsx workbook: its sheets, and the texts and formats that their cells refer to.
// It gives cells as they are stored. `sheet.ts` says what they mean.
//
// It reads the XML itself, because exceljs 4.4, xlsx 0.18 and xlsx-populate 1.21 each read a stored
// 9007199254740993 as 9007199254740992, which changes a long id.

import { type Held, isHeld } from "../../../base/held.js";
import { type ByteSource, tooLarge } from "../source.js";
import { Archive, type XmlHandlers } from "./archive.js";
import { type Format, GENERAL, formatOf } from "./formats.js";

export interface StoredCell {
  /** Counted from 0. */
  column: number;
  /** `n` is a number, `d` an ISO date, `b` a boolean and `e` an error. The others are text. */
  type: string;
  value: string;
  format: Format;
  isFormula: boolean;
}

export interface StoredRow {
  /** Counted from 1, as a spreadsheet shows it. */
  line: number;
  /** Those that have a value or a formula. */
  cells: StoredCell[];
}

export interface Workbook {
  /** The most bytes that it, or one of its sheets as text, may unpack to. */
  limit: number;
  countsFrom1904: boolean;
  /** Its writer asks for every formula to be calculated when it is opened. */
  needsCalculation: boolean;
  /** The name of each sheet that has cells and not a chart, by the path of its part. */
  sheets: Map<string, string>;
  /** The rows that have cells, in slices. `onMerge` is told of each range such as C2:C4 after them. */
  rows(sheet: string, onMerge?: (range: string) => void): AsyncGenerator<StoredRow[]>;
}

const UNPACKED_BYTES = 500_000_000;
const MOST_COLUMNS = 16_384;
/** A short shared text takes about this much memory, which is more than its XML does. */
const BYTES_PER_TEXT = 50;
/** Excel allows about 250. */
const MOST_FORMATS = 5000;
const BOOK = "xl/workbook.xml";

export async function openWorkbook(source: ByteSource): Promise<Workbook | Held> {
  const limit = source.unpackedLimit ?? UNPACKED_BYTES;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source.open()) {
    size += chunk.length;
    if (size > limit) return tooLarge(limit);
    chunks.push(chunk);
  }
  const archive = await Archive.open(Buffer.concat(chunks), limit);
  if (isHeld(archive)) return archive;

  const links = await archive.find("xl/_rels/workbook.xml.rels", "Relationships/Relationship");
  const pathsOf = (kind: string): [id: string | undefined, path: string][] =>
    links
      .filter(({ Type }) => Type?.endsWith(`/${kind}`))
      .map(({ Id, Target = "" }) => [
        Id,
        Target.startsWith("/") ? Target.slice(1) : `xl/${Target}`,
      ]);
  const pathOf = (kind: string): string => pathsOf(kind)[0]?.[1] ?? `xl/${kind}.xml`;
  const worksheets = new Map(pathsOf("worksheet"));
  const sheets = new Map<string, string>();
  for (const { id, name = "" } of await archive.find(BOOK, "sheets/sheet")) {
    const path = worksheets.get(id);
    if (path) sheets.set(path.toLowerCase(), name);
  }
  const texts = await readTexts(archive, pathOf("sharedStrings"), limit);
  if (isHeld(texts)) return texts;
  const formats = await readFormats(archive, pathOf("styles"));
  const [properties] = await archive.find(BOOK, "workbook/workbookPr");
  const [calculation] = await archive.find(BOOK, "workbook/calcPr");
  return {
    limit,
    countsFrom1904: isTrue(properties?.date1904),
    needsCalculation: isTrue(calculation?.fullCalcOnLoad),
    sheets,
    async *rows(sheet, onMerge) {
      const rows: StoredRow[] = [];
      const handlers = sheetHandlers({ texts, formats }, rows, onMerge);
      for await (const _ of archive.parse(sheet, handlers))
        if (rows.length > 0) yield rows.splice(0);
    },
  };
}

/** The column, from 0, and the row, from 1, of an address such as C2. */
export function placeOf(address: string): { column: number; line: number } {
  const digitsAt = address.search(/\d|$/);
  let column = 0;
  for (let at = 0; at < digitsAt; at++) column = column * 26 + (address.charCodeAt(at) & 31);
  return { column: column - 1, line: Number(address.slice(digitsAt)) };
}

export function addressOf(column: number, line: number): string {
  let letters = "";
  for (let rest = column; rest >= 0; rest = Math.floor(rest / 26) - 1)
    letters = String.fromCharCode(65 + (rest % 26)) + letters;
  return `${letters}${line}`;
}

function isTrue(flag: string | undefined): boolean {
  return flag === "1" || flag === "true";
}

/** Text stands in `t` elements. Those under `rPh` only say how to pronounce it. */
function isCellText(parents: readonly string[]): boolean {
  return parents.at(-1) === "t" && parents.at(-2) !== "rPh";
}

/** A character that XML cannot hold is written as _x000D_. */
function unescaped(text: string): string {
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

async function readTexts(archive: Archive, path: string, limit: number): Promise<string[] | Held> {
  const texts: string[] = [];
  if (!archive.has(path)) return texts;
  const handlers: XmlHandlers = {
    open(name) {
      if (name === "si") texts.push("");
    },
    text(text, parents) {
      if (isCellText(parents)) texts[texts.length - 1] += text;
    },
  };
  for await (const _ of archive.parse(path, handlers))
    if (texts.length * BYTES_PER_TEXT > limit) return tooLarge(limit);
  return texts;
}

/** By the index that a cell gives as its style. */
async function readFormats(archive: Archive, path: string): Promise<Format[]> {
  if (!archive.has(path)) return [];
  const custom = await archive.find(path, "numFmts/numFmt");
  const codes = new Map(custom.map(({ numFmtId, formatCode }) => [numFmtId, formatCode]));
  const formats = new Map<string, Format>();
  return (await archive.find(path, "cellXfs/xf")).map(({ numFmtId: id = "0" }) => {
    if (formats.size > MOST_FORMATS) throw new Error("The workbook has too many number formats.");
    if (!formats.has(id)) formats.set(id, formatOf(Number(id), codes.get(id)));
    return formats.get(id)!;
  });
}

/** Adds each row to `rows` as it ends. A row or a cell with no address follows the one before it. */
function sheetHandlers(
  { texts, formats }: { texts: string[]; formats: Format[] },
  rows: StoredRow[],
  onMerge?: (range: string) => void,
): XmlHandlers {
  let row: StoredRow = { line: 0, cells: [] };
  let cell: StoredCell = { column: -1, type: "n", value: "", format: GENERAL, isFormula: false };
  return {
    open(name, attributes, parents) {
      if (name === "c") {
        const { r, s, t = "n" } = attributes();
        const column = r === undefined ? cell.column + 1 : placeOf(r).column;
        if (column <= cell.column || column >= MOST_COLUMNS)
          throw new Error("A cell is out of place.");
        cell = {
          column,
          type: t,
          value: "",
          format: formats[Number(s ?? 0)] ?? GENERAL,
          isFormula: false,
        };
      } else if (name === "row") {
        const line = Number(attributes().r ?? row.line + 1);
        if (!(line > row.line)) throw new Error("A row is out of place.");
        row = { line, cells: [] };
        cell = { ...cell, column: -1 };
      } else if (name === "f" && parents.at(-1) === "c") cell.isFormula = true;
      else if (name === "mergeCell") onMerge?.(attributes().ref ?? "");
    },
    text(text, parents) {
      if (parents.at(-1) === "v" || isCellText(parents)) cell.value += text;
    },
    close(name) {
      if (name === "row" && row.cells.length > 0) rows.push(row);
      if (name !== "c") return;
      const value = cell.type === "s" && cell.value !== "" ? texts[Number(cell.value)] : cell.value;
      if (value === undefined) throw new Error("A cell refers to a text that is not there.");
      cell.value = unescaped(value).trim();
      if (cell.value !== "" || cell.isFormula) row.cells.push(cell);
    },
  };
}
