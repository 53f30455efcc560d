import { checkOptions } from "../../../src/records/import/options.js";
import { readRecords } from "../../../src/records/import/read-records.js";
import { isHeld } from "../../../src/base/held.js";

/** Text is read as the mutation reads it, and bytes as the command does. */
export function sourceOf(file, name?) {
  if (typeof file === "string") return { text: file };
  const source = {
    name,
    opened: 0,
    async *open() {
      source.opened++;
      for (let at = 0; at < file.length; at += 4099) yield file.subarray(at, at + 4099);
    },
  };
  return source;
}

/** The records as the API shows them, or the Held. */
export async function read(file, given = {}, onProgress?) {
  const options = checkOptions(given);
  if (isHeld(options)) return options;
  const records = [];
  for await (const slice of readRecords(sourceOf(file), options, onProgress)) {
    if (isHeld(slice)) return slice;
    for (const { key, time, dateOnly, data } of slice) {
      const instant = new Date(time).toISOString();
      records.push({
        key,
        time: dateOnly ? instant.slice(0, 10) : instant,
        data: JSON.parse(data),
      });
    }
  }
  return records;
}

export async function timesOf(file, options = {}) {
  const records = await read(file, options);
  return isHeld(records) ? records : records.map(({ time }) => time);
}

export function lines(count, lineAt) {
  return Array.from({ length: count }, (_, index) => `${lineAt(index)}\n`).join("");
}
