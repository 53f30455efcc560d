import type { VNode } from "preact";
import type { Client, DataRecord, Held } from "../../client/index.js";
import type { ChangesFragment } from "../generated/graphql.js";
import { useSession } from "../lib/session.js";
import { useQuery } from "../lib/use-query.js";
import { count } from "../lib/words.js";
import { Await, Card } from "../ui/page.js";
import { type Cursor, Pager, Table, useCursor } from "../ui/table.js";
import { HeldNotice } from "../ui/values.js";
import { cellsOf, cellText, columnsOf } from "./files.js";
import { RecordTable, recordTimeText } from "./records.js";

type Part = "entered" | "left" | "changed";

interface DiffProps {
  title: string;
  inputs: unknown;
  cursors: Record<Part, Cursor>;
  load: (
    client: Client,
    cursors: Record<Part, string | undefined>,
  ) => Promise<ChangesFragment | Held | undefined>;
}

const TITLES: Record<Part, string> = { entered: "Entered", left: "Left", changed: "Changed" };

export function useDiffCursors(inputs: unknown): Record<Part, Cursor> {
  return {
    entered: useCursor("entered", inputs),
    left: useCursor("left", inputs),
    changed: useCursor("changed", inputs),
  };
}

export function DiffCard({ title, inputs, cursors, load }: DiffProps): VNode {
  const after = {
    entered: cursors.entered.after,
    left: cursors.left.after,
    changed: cursors.changed.after,
  };
  const query = useQuery(
    async (client) => (await load(client, after)) ?? null,
    [inputs, after],
    "slow",
  );
  return (
    <Card title={title}>
      <Await query={query}>
        {(diff) => {
          if (!diff) return null;
          if (diff.__typename === "Held") return <HeldNotice held={diff} />;
          const parts = (["entered", "left", "changed"] as const).filter(
            (part) => diff[part].totalCount > 0,
          );
          if (parts.length === 0) return <p class="muted">No record entered, left or changed.</p>;
          return parts.map((part) => (
            <div key={part} class={`diff ${part}`}>
              <h3>
                {TITLES[part]}: {count(diff[part].totalCount)}
              </h3>
              {part === "changed" ? (
                <Table
                  label="Changed"
                  rows={diff.changed.nodes}
                  rowKey={(edit) => edit.after.key}
                  columns={[
                    { title: "Key", kind: "lead", cell: (edit) => edit.after.key },
                    { title: "Change", cell: (edit) => <Edit {...edit} /> },
                  ]}
                />
              ) : (
                <RecordTable label={TITLES[part]} records={diff[part].nodes} />
              )}
              <Pager cursor={cursors[part]} of={diff[part]} />
            </div>
          ));
        }}
      </Await>
    </Card>
  );
}

function Edit({ before, after }: { before: DataRecord; after: DataRecord }): VNode {
  const { zone } = useSession();
  const [old, now] = [cellsOf(before), cellsOf(after)];
  const fields: [string, unknown, unknown][] = [
    ["time", recordTimeText(before, zone), recordTimeText(after, zone)],
    ...columnsOf([before, after]).map((column): [string, unknown, unknown] => [
      column,
      old.get(column),
      now.get(column),
    ]),
  ];
  return (
    <ul>
      {fields
        .filter(([, was, is]) => JSON.stringify(was) !== JSON.stringify(is))
        .map(([column, was, is], index) => (
          <li key={index}>
            <span class="muted">{column}</span> <del>{cellText(was) || "(empty)"}</del> →{" "}
            <ins>{cellText(is) || "(empty)"}</ins>
          </li>
        ))}
    </ul>
  );
}
