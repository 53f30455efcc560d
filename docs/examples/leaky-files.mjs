// Leaks on purpose, for `duly check` to find: every run opens a file, and none closes it.
import { fstatSync, openSync } from "node:fs";

export default function leakyFiles() {
  const file = openSync(new URL(import.meta.url), "r");
  return { bytes: fstatSync(file).size };
}
