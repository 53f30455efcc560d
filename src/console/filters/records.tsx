import type { VNode } from "preact";
import type { Client, DataRecord } from "../../client/index.js";
import type { DecimalMark } from "../../records/numbers.js";
import type { RecordPageFragment } from "../generated/graphql.js";
import { timeText } from "../lib/time.js";
import { useQuery } from "../lib/use-query.js";
import { count, plural } from "../lib/words.js";
import { ActionButton } from "../ui/controls.js";
import { Await, Card, Empty } from "../ui/page.js";
import { type Cursor, Pager, Table, useCursor } from "../ui/table.js";
import { Time } from "../ui/values.js";
import { cellsOf, cellText, columnsOf, saveFile, toCsv } from "./files.js";

const MOST_COLUMNS = 40;
export const RECORDS_PER_PAGE = 20;

/** A plain date has no zone, so it is shown as it is. */
export function recordTimeText({ time }: DataRecord, zone: string): string {
  return time.includes("T") ? timeText(time, zone) : time;
}

export function RecordCount({ of }: { of: { count: number } }): VNode {
  return (
    <p class="figures">
      <strong>{count(of.count)}</strong> {of.count === 1 ? "record" : "records"}
    </p>
  );
}

/** The controls at the end of a record's row. */
type Actions = ((record: DataRecord) => VNode) | undefined;

interface RecordTableProps {
  label: string;
  records: DataRecord[];
  actions?: Actions;
}

export function RecordTable({ label, records, actions }: RecordTableProps): VNode {
  const columns = columnsOf(records);
  return (
    <>
      <Table
        wide
        label={label}
        rows={records}
        rowKey={(record) => record.key}
        columns={[
          { title: "Key", cell: (record) => <strong>{record.key}</strong> },
          { title: "Time", cell: ({ time }) => (time.includes("T") ? <Time at={time} /> : time) },
          ...columns.slice(0, MOST_COLUMNS).map((title) => ({
            title,
            cell: (record: DataRecord) => <Cell value={cellsOf(record).get(title)} />,
          })),
          actions !== undefined && { title: "Actions", kind: "actions", cell: actions },
        ]}
      />
      {columns.length > MOST_COLUMNS && (
        <p class="hint">The CSV has {plural(columns.length - MOST_COLUMNS, "more column")}.</p>
      )}
    </>
  );
}

export function Cell({ value }: { value: unknown }): VNode {
  const text = cellText(value).slice(0, 2000);
  return (
    <span class="cell" title={text.length > 30 ? text : undefined}>
      {text}
    </span>
  );
}

interface RecordsCardProps {
  title: string;
  inputs: unknown;
  actions?: Actions;
  load: (
    client: Client,
    page: { first: number; after: string | undefined },
  ) => Promise<RecordPageFragment | null | undefined>;
}

export function RecordsCard({ title, inputs, actions, load }: RecordsCardProps): VNode {
  const cursor = useCursor("records", inputs);
  const query = useQuery(
    async (client) =>
      (await load(client, { first: RECORDS_PER_PAGE, after: cursor.after })) ?? null,
    [inputs, cursor.after],
    "slow",
  );
  return (
    <Card title={title}>
      <Await query={query}>
        {(page) => <RecordList label={title} page={page} cursor={cursor} actions={actions} />}
      </Await>
    </Card>
  );
}

interface RecordListProps {
  label: string;
  page: RecordPageFragment | null;
  cursor: Cursor;
  actions?: Actions;
}

export function RecordList({ label, page, cursor, actions }: RecordListProps): VNode {
  return (
    <>
      {page?.nodes.length ? (
        <RecordTable label={label} records={page.nodes} actions={actions} />
      ) : (
        <Empty title="No records" />
      )}
      {page && <Pager cursor={cursor} of={page} />}
    </>
  );
}

interface DownloadProps {
  name: string;
  decimalMark?: DecimalMark | null;
  records: (client: Client, page: { first: number }) => AsyncIterable<DataRecord>;
}

export function DownloadButton({ name, decimalMark, records }: DownloadProps): VNode {
  async function download(client: Client): Promise<number> {
    const all: DataRecord[] = [];
    for await (const record of records(client, { first: 1000 })) all.push(record);
    saveFile(name, toCsv(all, decimalMark));
    return all.length;
  }
  return (
    <ActionButton reads run={download} done={(total) => `Downloaded ${plural(total, "record")}.`}>
      Download CSV
    </ActionButton>
  );
}
