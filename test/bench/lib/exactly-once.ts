import assert from "node:assert/strict";
import { until } from "./timing.js";

/** Collects the keys that handlers were called with. */
export function exactlyOnce(expected: number) {
  const keys: string[] = [];
  return {
    keys,
    add: (key: string) => void keys.push(key),
    complete: () => until(`${expected} handler calls`, () => keys.length >= expected),
    verify() {
      assert.equal(keys.length, expected, "handler calls");
      assert.equal(new Set(keys).size, expected, "distinct jobs handled");
    },
  };
}
