// What `duly export` reads from: a database that it opens itself, or a server's API.
import { TRUSTED } from "../access/caller.js";
import { type Held, isHeld, notFound, quote } from "../base/held.js";
import type { Warning } from "../base/warning.js";
import type { Client } from "../client/index.js";
import type { Filters, RecordSelection, RecordStream, ResultSelection } from "../filters/api.js";
import type { FilterDefinition } from "../filters/definition.js";
import type { Summary } from "../filters/summary/definition.js";
import type { DataRecord } from "../records/record.js";
import { formatInstant } from "../time/instant.js";
import { collect } from "./connect.js";

const PAGE = 1000;
const ONE_VERSION = { first: PAGE, sameVersion: true };

export interface ExportSource {
  records(selection: RecordSelection): Promise<RecordStream | Held>;
  totals(selection: ResultSelection): Promise<Totals | Held>;
}

interface Totals {
  definition: Pick<FilterDefinition, "name" | "decimalMark">;
  timeZone: string;
  /** Null if the filter has none. */
  summary: Summary | Held | null;
  warnings: Warning[];
}

export function fromDatabase(filters: Filters): ExportSource {
  return {
    records: (selection) => filters.streamRecords(TRUSTED, selection),
    async totals(selection) {
      const result = await filters.resultOf(TRUSTED, selection);
      if (isHeld(result)) return result;
      const { definition, window } = result;
      const summary = definition.summary ? await filters.summary(result) : null;
      const { warnings } = await result.tally();
      return { definition, timeZone: window.timeZone, summary, warnings };
    },
  };
}

export function fromServer(client: Client): ExportSource {
  async function resultOf(selection: ResultSelection, withSummary: boolean) {
    if ("snapshot" in selection) {
      const id = selection.snapshot;
      const snapshot = await client.snapshot({ id, withSummary });
      return snapshot ?? notFound("snapshot", `The server has no snapshot ${quote(id)}.`);
    }
    const run = await client.runFilter({ ...runOf(selection), withSummary });
    if (run.__typename === "Held") return { ...run, held: true as const };
    return { ...run, definition: run.filter.definition };
  }

  return {
    async records(selection) {
      if ("collection" in selection) {
        const name = selection.collection;
        if (!(await client.collection({ name })))
          return notFound("collection", `The server has no collection ${quote(name)}.`);
        const pages = client.iterate.collectionRecords({ name, ...ONE_VERSION });
        return streamOf(await collect(pages), [], null);
      }
      const result = await resultOf(selection, false);
      if (isHeld(result)) return result;
      const pages =
        "snapshot" in selection
          ? client.iterate.snapshotRecords({ id: selection.snapshot, first: PAGE })
          : client.iterate.liveRecords({ ...runOf(selection), ...ONE_VERSION });
      return streamOf(await collect(pages), result.warnings, result.definition.decimalMark);
    },

    async totals(selection) {
      const result = await resultOf(selection, true);
      if (isHeld(result)) return result;
      const { definition, window, warnings, summary } = result;
      const totals = { definition, timeZone: window.timeZone, warnings };
      if (!definition.summary || !summary) return { ...totals, summary: null };
      if (summary.__typename === "Held") return { ...summary, held: true };
      const rows = summary.rows.map((row) => ({
        ...row,
        from: row.from === null ? null : Date.parse(row.from),
      }));
      const { __typename, ...shown } = summary;
      return { ...totals, summary: { ...shown, rows } as Summary };
    },
  };
}

function runOf({ filter, at, dataAt }: Extract<ResultSelection, { filter: string }>) {
  return { name: filter, at, dataAt: dataAt == null ? null : formatInstant(dataAt) };
}

function streamOf(
  records: unknown[],
  warnings: Warning[],
  decimalMark: RecordStream["decimalMark"],
): RecordStream {
  return {
    async *slices() {
      for (let start = 0; start < records.length; start += PAGE)
        yield records.slice(start, start + PAGE) as DataRecord[];
    },
    warnings: async () => warnings,
    decimalMark,
  };
}
