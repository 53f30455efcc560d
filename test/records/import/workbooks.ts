import { crc32, deflateRawSync } from "node:zlib";

/** A zip archive. `declare` gives the unpacked size that a part claims to have. */
export function zip(parts: Record<string, string | Buffer>, declare = (size: number) => size) {
  const numbers = (bytes: number, ...values: number[]) => {
    const buffer = Buffer.alloc(bytes * values.length);
    values.forEach((value, index) => buffer.writeUIntLE(value, bytes * index, bytes));
    return buffer;
  };
  const entries: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const [path, content] of Object.entries(parts)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(bytes, { level: 1 });
    const facts = [
      numbers(2, 20, 0, 8, 0, 33),
      numbers(4, crc32(bytes), packed.length, declare(bytes.length)),
      numbers(2, name.length, 0),
    ];
    entries.push(Buffer.concat([numbers(4, 0x04034b50), ...facts, name, packed]));
    directory.push(numbers(4, 0x02014b50), numbers(2, 20), ...facts);
    directory.push(numbers(2, 0, 0, 0), numbers(4, 0, offset), name);
    offset += entries.at(-1)!.length;
  }
  const list = Buffer.concat(directory);
  const counts = numbers(2, 0, 0, entries.length, entries.length);
  const end = [numbers(4, 0x06054b50), counts, numbers(4, list.length, offset), numbers(2, 0)];
  return Buffer.concat([...entries, list, ...end]);
}

/** A number as it is stored. */
export const stored = (digits: string) => ({ xml: `><v>${digits}</v>` });
/** A number of days, formatted as a date. */
export const days = (serial: number) => ({ xml: ` s="1"><v>${serial}</v>` });

/** A number under a format such as `0.00`. */
export const formatted = (value: number, code: string) => ({ value, code });

/** An .xlsx file. Text is shared between cells, as Excel saves it. A sheet may be given as XML. */
export function workbook(
  sheets: Record<string, any[][] | string>,
  settings = "",
  { afterSheets = "", merges = [] as string[] } = {},
) {
  const codes: string[] = [];
  const texts = new Map<string, number>();
  const cellXml = (cell) => {
    if (cell.code)
      return ` s="${1 + codes.push(cell.code.replace(/["<]/g, (mark) => `&#${mark.charCodeAt(0)};`))}"><v>${cell.value}</v>`;
    if (typeof cell === "boolean") return ` t="b"><v>${Number(cell)}</v>`;
    if (typeof cell !== "string") return cell.xml ?? stored(cell).xml;
    if (!texts.has(cell)) texts.set(cell, texts.size);
    return ` t="s"><v>${texts.get(cell)}</v>`;
  };
  const rowXml = (row, index) => {
    const cells = row.map((cell, column) =>
      cell === null
        ? ""
        : `<c r="${String.fromCharCode(65 + column)}${index + 1}"${cellXml(cell)}</c>`,
    );
    return `<row r="${index + 1}">${cells.join("")}</row>`;
  };
  const relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const each = (xmlOf) => Object.keys(sheets).map(xmlOf).join("");
  const parts = Object.values(sheets).map((rows, index) => [
    `xl/worksheets/sheet${index}.xml`,
    `<worksheet><sheetData>${typeof rows === "string" ? rows : rows.map(rowXml).join("")}</sheetData><mergeCells>${merges.map((range) => `<mergeCell ref="${range}"/>`).join("")}</mergeCells></worksheet>`,
  ]);
  return zip({
    "xl/workbook.xml": `<workbook xmlns:r="${relation}"><workbookPr ${settings}/><sheets>${each((name, index) => `<sheet name="${name}" sheetId="${index + 1}" r:id="s${index}"/>`)}</sheets>${afterSheets}</workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((_, index) => `<Relationship Id="s${index}" Type="${relation}/worksheet" Target="worksheets/sheet${index}.xml"/>`)}</Relationships>`,
    "xl/styles.xml": `<styleSheet><numFmts>${codes.map((code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${code}"/>`).join("")}</numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/>${codes.map((_, index) => `<xf numFmtId="${164 + index}"/>`).join("")}</cellXfs></styleSheet>`,
    "xl/sharedStrings.xml": `<sst>${[...texts.keys()].map((text) => `<si><t>${text}</t></si>`).join("")}</sst>`,
    ...Object.fromEntries(parts),
  });
}
