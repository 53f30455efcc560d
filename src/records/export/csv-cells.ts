// What the CSV writer and reader agree on, so that an export imports again as it was.

/** A file that starts with these two columns is an export, and they are not part of the data. */
export const KEY_COLUMN = "_key";
export const TIME_COLUMN = "_time";

/** Apostrophes in front count too, so that taking one off again is never a guess. */
const LIKE_A_FORMULA = /^'*(?:[\t\r\n]|\s*[-=+@－＝＋＠])/;
const NEGATIVE_NUMBER = /^-(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?$/i;

/** A spreadsheet takes a cell that starts with an apostrophe as text. */
export function guard(text: string): string {
  return LIKE_A_FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
}

export function unguard(cell: string): string {
  return cell.startsWith("'") && LIKE_A_FORMULA.test(cell) ? cell.slice(1) : cell;
}
