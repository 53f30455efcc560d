import { type Held, ambiguous, isHeld, notFound, quote } from "../../base/held.js";
import { KEY_NAMES } from "./field-names.js";
import { FILLER, type JsonOutline, JsonSplitter } from "./json-splitter.js";
import type { ImportOptions } from "./options.js";
import { type ImportSource, split } from "./source.js";
import { MAX_CHOICES, foldName } from "./table.js";

/** A CSV may start with a bracket too, as in `[id],[date]`, but not like this. */
const JSON_START = /^(?:\{\s*(?:["}]|$)|\[\s*(?:[{["\]]|\/\/|$))/;

function startOf(head: string): string {
  FILLER.lastIndex = 0;
  return head.slice(FILLER.exec(head)![0].length);
}

function nameOf(source: ImportSource): string {
  return ("name" in source && source.name) || "";
}

/** The content decides. The name only settles what to call a broken file. */
export function isJson(source: ImportSource, head: string): boolean {
  const start = startOf(head);
  if (JSON_START.test(start)) return true;
  return /^[[{]/.test(start) && /\.(json|jsonl|ndjson)$/i.test(nameOf(source));
}

/** The path to the array of records, or "" where the top level holds them. */
export async function findRecordsPath(
  source: ImportSource,
  head: string,
  options: ImportOptions,
): Promise<string | Held> {
  if (options.recordsPath != null) return options.recordsPath.trim();
  if (startOf(head).startsWith("[")) return "";

  // A lone object is a record or a wrapper, and only its end shows how many lists it has.
  const splitter = new JsonSplitter(null);
  const { outline } = splitter;
  // A second one must be whole to count, as it may be junk after a wrapper.
  const untilThirdValue = split(source, {
    push(text, isLast, stops: true[]) {
      const fault = splitter.push(text, isLast, []);
      if (outline.topValues > 2) stops.push(true);
      return fault;
    },
  });
  for await (const stop of untilThirdValue) return isHeld(stop) ? stop : "";
  if (outline.topValues > 1) return "";

  const lists = listsOfRecords(outline);
  const named = options.keyField == null ? options.keyFields : [options.keyField];
  const keyNames = named?.map(foldName) ?? KEY_NAMES;
  const hasKey = [...outline.members.keys()].some((path) => keyNames.includes(foldName(path)));
  const isExport = ["key", "time", "data"].every((name) => outline.members.has(name));
  if (isExport || (hasKey && /\.(jsonl|ndjson)$/i.test(nameOf(source)))) return "";
  const list = lists[0] ?? soleArray(outline) ?? "";
  const owner = keyAround(list, keyNames, outline);
  // An object with no key is a record only if it has more than the empty list of a quiet day.
  const isRecord = options.rowKeys || (options.contentKeys && outline.members.size > 1);
  if (lists.length === 0) return hasKey || owner || isRecord ? "" : list;
  if (lists.length === 1 && !hasKey && !owner) return list;
  const where = owner ?? outline.members.get(list);
  return ambiguous(
    "options.recordsPath",
    `${where ? `${where} leaves open what a record is. ` : ""}The records could be in ${lists.slice(0, 5).map(quote).join(" or ")}, or the whole document could be one. Give options.recordsPath, or put [ ] around a single record.`,
    lists.slice(0, MAX_CHOICES),
  );
}

/** Where an object around the list, at any depth, has a key and so may be the record itself. */
function keyAround(list: string, keyNames: string[], { members }: JsonOutline): string | undefined {
  return [...members].find(([path]) => {
    const nameAt = path.lastIndexOf(".") + 1;
    return (
      keyNames.includes(foldName(path.slice(nameAt))) && list.startsWith(path.slice(0, nameAt))
    );
  })?.[1];
}

function listsOfRecords({ arrays }: JsonOutline): string[] {
  return [...arrays].filter(([, holdsObjects]) => holdsObjects).map(([path]) => path);
}

/** As in {"orders": []} from a quiet day. */
function soleArray({ arrays }: JsonOutline): string | null {
  return arrays.size === 1 ? [...arrays.keys()][0]! : null;
}

export function checkRecordsPath(path: string, outline: JsonOutline): Held | null {
  if (path === "" || outline.arrays.has(path)) return null;
  return notFound(
    "options.recordsPath",
    `The document has no array at ${quote(path)}. Give options.recordsPath the dotted path to the records, or leave it out.`,
    listsOfRecords(outline).slice(0, MAX_CHOICES),
  );
}
