import { grouped } from "../base/limits.js";
import { plural } from "../base/words.js";

const UNITS: Record<string, number> = {
  "": 1,
  b: 1,
  kb: 1e3,
  mb: 1e6,
  gb: 1e9,
  kib: 1024,
  mib: 1024 ** 2,
  gib: 1024 ** 3,
};

/** Reads `4096`, `64KiB` or `1.5GB`. Null for anything else, such as `1M`, which could be either. */
export function parseSize(text: string): number | null {
  const [, amount, unit = ""] = /^(-?\d+(?:\.\d+)?) ?((?:[kmg]i?)?b)?$/i.exec(text.trim()) ?? [];
  if (amount === undefined) return null;
  const scale = UNITS[unit.toLowerCase()]!;
  return scale === 1 ? Number(amount) : Math.round(Number(amount) * scale);
}

export function sizeInWords(bytes: number): string {
  if (bytes > 0 && bytes % 1024 ** 3 === 0) return `${bytes / 1024 ** 3} GiB`;
  if (bytes > 0 && bytes % 1024 ** 2 === 0) return `${grouped(bytes / 1024 ** 2)} MiB`;
  return plural(bytes, "byte");
}
