import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { days, workbook, zip } from "../../records/import/workbooks.js";
import type { Server } from "../../support/process.js";
import { besideLoad } from "../lib/beside.js";
import { range } from "../lib/timing.js";
import type { Context, Row, Workload } from "../lib/workload.js";

const IMPORT = `mutation ($base64: String!) {
  importFile(collection: "orders", base64: $base64, options: { timeZone: "UTC" }) {
    ... on RecordChanges { added }
    ... on Held { reason }
  }
}`;
const REFUSED = { reason: "OUT_OF_RANGE" };
const BOMB_MB = 500;

function orders(count: number) {
  const rows = range(count).map((index) => [
    `order-${index}`,
    days(45_658 + index / 2880),
    `Customer ${(index * 7919) % 10_007}`,
    ((index * 31) % 50_000) / 100,
    index % 9 === 0 ? "refunded" : "paid",
    "Ring twice, then wait",
  ]);
  return workbook({ Orders: [["id", "placed", "customer", "amount", "status", "note"], ...rows] });
}

async function upload(context: Context, subject: string, file: Buffer, expected: object) {
  const base64 = file.toString("base64");
  const rows: Row[] = [];
  async function load(server: Server) {
    const started = performance.now();
    const { importFile } = await server.query(IMPORT, { base64 });
    const took = performance.now() - started;
    assert.deepEqual(importFile, expected);
    const database = rows.length === 0 ? "SQLite" : "PostgreSQL";
    const row = { subject: `${subject}, ${database}`, better: "lower" } as const;
    const target = expected === REFUSED ? "< 1000 ms" : undefined;
    rows.push({ ...row, measure: "Time to answer", unit: "ms", samples: [took], target });
  }
  const beside = await besideLoad(context, {
    subject,
    size: 1,
    tenTimes: false,
    megabytes: 500,
    load,
  });
  return [...rows, ...beside];
}

export default {
  name: "workbook",
  title: "importFile of a workbook, and of files that unpack past the limit",
  async run(context) {
    const added = context.quick ? 5000 : 100_000;
    const megabyte = Buffer.alloc(1e6, " ");
    const gzip = Buffer.concat(Array(BOMB_MB).fill(gzipSync(megabyte)));
    // It claims to be small, so that only unpacking shows its size.
    const archive = zip(
      { "xl/worksheets/sheet1.xml": Buffer.alloc(BOMB_MB * 1e6, " ") },
      () => 1000,
    );
    return [
      ...(await upload(context, `workbook of ${added} rows`, orders(added), { added })),
      ...(await upload(context, `workbook of ${BOMB_MB} MB`, archive, REFUSED)),
      ...(await upload(context, `gzip of ${BOMB_MB} MB`, gzip, REFUSED)),
    ].sort((a, b) => a.measure.localeCompare(b.measure));
  },
} satisfies Workload;
