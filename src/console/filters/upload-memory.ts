// Remembers the options of each collection's last upload, in this browser, and uses one again only
// where the next file leaves that question open. Sent with every file, last week's encoding would
// garble a UTF-8 file, and last week's content keys would double the rows of a file that has ids.
import type { Held } from "../../client/index.js";
import { useStored } from "../lib/session.js";
import { isHeld, type Values } from "../lib/values.js";

const KEY_OPTIONS = ["keyField", "keyFields", "contentKeys", "rowKeys"].map(
  (name) => `options.${name}`,
);
/** A file that has these columns may not need them named, but other columns would give other records. */
const COLUMN_OPTIONS = ["keyField", "keyFields", "timeField", "timeOfDayField"].map(
  (name) => `options.${name}`,
);

export interface UploadMemory {
  of: (collection: string) => Values;
  keep: (collection: string, options: Values) => void;
}

export function useUploadMemory(): UploadMemory {
  const [stored, store] = useStored("localStorage", "upload-options");
  const all = new Map<string, Values>(JSON.parse(stored || "[]"));
  return {
    of: (collection) => all.get(collection) ?? {},
    keep: (collection, options) => store(JSON.stringify([...all.set(collection, options)])),
  };
}

export interface Upload<Result> {
  result: Result | Held;
  /** The remembered options that it took. */
  reused: Values;
  /** What to remember if it succeeded. Never an option that deletes. */
  remembered: Values;
}

/** Sends the file with the `typed` options, and again with each of the `last` that a Held asks for. */
export async function uploadWith<Result>(
  typed: Values,
  last: Values,
  send: (options: Values) => Promise<Result | Held>,
): Promise<Upload<Result>> {
  const given = only(typed, (name) => name.startsWith("options.") && !!typed[name]);
  const hasKey = KEY_OPTIONS.some((name) => name in given);
  const usable = only(last, (name) => !(name in given) && !(hasKey && KEY_OPTIONS.includes(name)));
  const reused = only(usable, (name) => COLUMN_OPTIONS.includes(name));
  const untried = new Set(Object.keys(usable).filter((name) => !(name in reused)));
  for (;;) {
    const result = await send({ ...reused, ...given });
    if (isHeld(result)) {
      const { reason, field, message } = result;
      const asked = [...untried].find((name) => name === field || namesOption(message, name));
      if (reason === "NOT_FOUND" && field && field in reused && COLUMN_OPTIONS.includes(field)) {
        delete reused[field];
        continue;
      }
      if (asked) {
        untried.delete(asked);
        reused[asked] = last[asked] ?? "";
        continue;
      }
    }
    // How this file was keyed replaces how the last one was. Other answers may be needed again.
    const kept = { ...only(last, (name) => !KEY_OPTIONS.includes(name)), ...reused, ...given };
    return {
      result,
      reused,
      remembered: only(kept, (name) => !name.startsWith("options.replace")),
    };
  }
}

/** A Held's message names every option that gets past it, outside the quotes around the file's own text. */
function namesOption(message: string, option: string): boolean {
  return message.replace(/"(?:[^"\\]|\\.)*"/g, "").includes(option);
}

function only(values: Values, keeps: (name: string) => boolean): Values {
  return Object.fromEntries(Object.entries(values).filter(([name]) => keeps(name)));
}
