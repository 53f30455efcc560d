// Aligned text. On a terminal it has colour, and is cut to fit; in a pipe it is plain and whole.
import { styleText } from "node:util";
import truncate from "cli-truncate";
import stringWidth from "string-width";
import { printable } from "./printable.js";

export type Colour = "red" | "green" | "yellow" | "dim" | "bold";
export type Cell = string | { text: string; colour: Colour | undefined };
type Screen = Pick<NodeJS.WriteStream, "isTTY" | "columns" | "hasColors">;

export interface Column<Row> {
  title: string;
  cell(row: Row): Cell;
  /** How far a narrow terminal may cut it. Without this it is never cut. */
  leastWidth?: number;
  /** It is left out where cutting is not enough. */
  optional?: true;
  /** Where the table is too wide, its text goes on a line below its row. The last such column goes first. */
  wraps?: true;
}

const GAP = "  ";
const INDENT = "  ";

/** `hasColors` follows NO_COLOR and TERM. */
export function paint(cell: Cell, screen: Screen = process.stdout): string {
  const text = printable(textOf(cell));
  const colour = typeof cell === "string" ? undefined : cell.colour;
  if (!colour || !screen.isTTY || !screen.hasColors()) return text;
  return styleText(colour, text, { validateStream: false });
}

function textOf(cell: Cell): string {
  return typeof cell === "string" ? cell : cell.text;
}

interface Measured {
  cells: { text: string; colour: Colour | undefined; width: number }[];
  width: number;
  leastWidth: number;
  optional: boolean;
}

export function table<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  screen: Screen = process.stdout,
): string {
  const measured = columns.map((column) => measure(column, rows));
  const room = screen.isTTY && screen.columns > 0 ? screen.columns : Infinity;
  let inRow = measured;
  for (const column of measured.filter((_, index) => columns[index]?.wraps).reverse())
    if (widthOf(inRow, "width") > room) inRow = inRow.filter((each) => each !== column);
  const below = measured.filter((column) => !inRow.includes(column));
  // The text is whole, and the terminal breaks it where it must.
  return linesOf(inRow, rows.length, room, screen)
    .flatMap((line, index) => [
      line,
      ...below.flatMap(({ cells }) => {
        const cell = cells[index];
        return index > 0 && cell?.text ? INDENT + paint(cell, screen) : [];
      }),
    ])
    .join("\n");
}

/** The heading, and a line for each row. */
function linesOf(columns: Measured[], rows: number, room: number, screen: Screen): string[] {
  const shown = fit(columns, room);
  const lines = Array.from({ length: rows + 1 }, (_, line) =>
    shown
      .map(({ cells, width }) => {
        const cell = cells[line] as Measured["cells"][number];
        const text = cell.width > width ? cutTo(cell.text, width) : cell.text;
        const padding = width - (text === cell.text ? cell.width : stringWidth(text));
        return paint({ text, colour: cell.colour }, screen) + " ".repeat(padding);
      })
      .join(GAP)
      .trimEnd(),
  );
  const isTooWide = widthOf(shown, "width") > room;
  return isTooWide ? lines.map((line) => cutTo(line, room)) : lines;
}

/** `truncate` keeps a wide character that straddles the cut. */
function cutTo(text: string, width: number): string {
  const cut = truncate(text, width);
  return stringWidth(cut) > width ? truncate(text, width - 1) : cut;
}

function measure<Row>(column: Column<Row>, rows: readonly Row[]): Measured {
  const heading: Cell = { text: column.title, colour: "bold" };
  const cells = [heading, ...rows.map((row) => column.cell(row))].map((cell) => {
    const text = printable(textOf(cell));
    const colour = typeof cell === "string" ? undefined : cell.colour;
    return { text, colour, width: stringWidth(text) };
  });
  const width = cells.reduce((widest, cell) => Math.max(widest, cell.width), 0);
  const leastWidth = Math.min(width, column.leastWidth ?? width);
  return { cells, width, leastWidth, optional: column.optional ?? false };
}

function widthOf(columns: Measured[], key: "width" | "leastWidth"): number {
  return columns.reduce((sum, column) => sum + column[key] + GAP.length, -GAP.length);
}

/** Gives up the right-hand columns first, since the left-hand ones say which row it is. */
function fit(columns: Measured[], room: number): Measured[] {
  const spare = columns.findLast((column) => column.optional);
  if (spare && widthOf(columns, "leastWidth") > room) {
    return fit(
      columns.filter((column) => column !== spare),
      room,
    );
  }
  let excess = Math.max(0, widthOf(columns, "width") - room);
  return columns
    .toReversed()
    .map((column) => {
      const cut = Math.min(excess, column.width - column.leastWidth);
      excess -= cut;
      return { ...column, width: column.width - cut };
    })
    .toReversed();
}

/** A label and its value on each line. A line with no value is left out. */
export function labelled(lines: readonly [label: string, value: Cell | null][]): string {
  const width = Math.max(...lines.map(([label]) => label.length));
  return lines
    .flatMap(([label, value]) =>
      value === null
        ? []
        : paint({ text: label.padEnd(width), colour: "dim" }) + GAP + paint(value),
    )
    .join("\n");
}
