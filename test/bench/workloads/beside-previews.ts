import assert from "node:assert/strict";
import type { Server } from "../../support/process.js";
import { besideLoad } from "../lib/beside.js";
import { range, slices } from "../lib/timing.js";
import type { Row, Workload } from "../lib/workload.js";

const CADENCES = {
  "Previews of leap days": 'cron: "0 0 29 2 *"',
  "Previews of leap days by rule":
    'rrule: "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29", start: "2027-01-01T00:00:00Z"',
};
const ZONES = Intl.supportedValuesOf("timeZone");

/** Each is in another zone, whose rules the server has yet to read. A request takes 40. */
async function previewAll(server: Server, cadence: string, size: number) {
  for (const indexes of slices(range(size), 40)) {
    const fields = indexes.map(
      (index) =>
        `p${index}: previewCadence(cadence: { ${cadence}, timeZone: "${ZONES[(index * 7) % ZONES.length]}" }, count: 1000) { ... on CadencePreview { times } }`,
    );
    const previews = Object.values<any>(await server.query(`{ ${fields.join("\n")} }`));
    assert.deepEqual(
      previews.map(({ times }) => times.length),
      indexes.map(() => 1000),
    );
  }
}

export default {
  name: "beside-previews",
  title: "A one-second schedule beside previews of 1,000 leap days each",
  async run(context) {
    const rows: Row[] = [];
    for (const [subject, cadence] of Object.entries(CADENCES)) {
      rows.push(
        ...(await besideLoad(context, {
          subject,
          size: 40,
          load: (server, size) => previewAll(server, cadence, size),
        })),
      );
    }
    return rows.sort((a, b) => a.measure.localeCompare(b.measure));
  },
} satisfies Workload;
