// An entry of the record of changes as short lines, for the command line and the console.

const LONGEST_VALUE = 80;
/** A chat webhook's path is a key, even where nobody has marked it as secret. */
const URL_PATH = /("https?:\/\/[^/"]+)\/[^"]+"/g;

type Fields = Record<string, unknown>;

/** One line for each field that changed, such as `cadence.every: "1h" → "2h"`. */
export function changeInLines({ before, after }: { before: unknown; after: unknown }): string[] {
  if (before === null) return ["created"];
  return after === null ? ["deleted"] : linesOf("", before as Fields, after as Fields);
}

function linesOf(path: string, before: Fields, after: Fields): string[] {
  return Object.keys({ ...before, ...after }).flatMap((field) => {
    const [from = null, to = null] = [before[field], after[field]];
    if (isFields(from) && isFields(to)) return linesOf(`${path}${field}.`, from, to);
    if (JSON.stringify(from) === JSON.stringify(to)) return [];
    return `${path}${field}: ${from === null ? "" : `${short(from)} → `}${short(to)}`;
  });
}

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function short(value: unknown): string {
  if (value === null) return "none";
  const text = JSON.stringify(value).replace(URL_PATH, '$1/…"');
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}
