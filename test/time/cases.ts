import { readFileSync } from "node:fs";
import { expect } from "vitest";

function read(name: string): any[] {
  return JSON.parse(readFileSync(new URL(`../cases/${name}.json`, import.meta.url), "utf8"));
}

export const cronCases = read("cron");
export const windowCases = read("windows");

const HELD = "... on Held { reason field message choices }";

export const PREVIEW_CADENCE = `query ($cadence: CadenceInput!, $after: DateTime, $count: Int! = 5) {
  result: previewCadence(cadence: $cadence, after: $after, count: $count) {
    ... on CadencePreview { times inWords } ${HELD}
  }
}`;

const PREVIEW_WITH_WARNINGS = PREVIEW_CADENCE.replace("inWords", "warnings { code }");

export const PREVIEW_WINDOW = `query ($window: WindowInput!, $at: String) {
  result: previewWindow(window: $window, at: $at) {
    ... on Window { anchor from to timeZone } ${HELD}
  }
}`;

/** Every case as a request, with what its result must contain. */
export const requests = [
  ...cronCases.map(({ id, cron, timeZone, after, expected }) => ({
    id,
    query: PREVIEW_CADENCE,
    variables: { cadence: { cron, timeZone }, after, count: expected?.length },
    expected: expected ? { times: expected } : { reason: "INVALID", field: "cadence.cron" },
  })),
  ...read("cadences").map(({ cadence, after, count, times, warning, held }) => ({
    id: JSON.stringify(cadence),
    query: PREVIEW_WITH_WARNINGS,
    variables: { cadence, after, count },
    expected: held
      ? { field: expect.stringMatching(new RegExp(`^cadence\\.(.*\\.)?${held}$`)) }
      : { times, warnings: warning ? [{ code: warning }] : [] },
  })),
  ...windowCases.map(({ id, window, at, expected }) => ({
    id,
    query: PREVIEW_WINDOW,
    variables: { window, at },
    expected: expected
      ? { ...expected, anchor: at, timeZone: window.timeZone }
      : { reason: "INVALID", field: "window.from" },
  })),
];
