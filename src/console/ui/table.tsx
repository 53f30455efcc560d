import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../lib/words.js";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** `lead` heads the row on a phone. */
  kind?: "lead" | "number" | "actions";
}

interface TableProps<Row> {
  label: string;
  rows: Row[];
  rowKey: (row: Row) => string;
  columns: (Column<Row> | false)[];
  /** Keeps its columns on a phone, and scrolls sideways. */
  wide?: boolean;
}

export function Table<Row>({ label, rows, rowKey, columns, wide }: TableProps<Row>): VNode {
  const shown = columns.filter((column) => column !== false);
  return (
    <div class="table" role="group" aria-label={label} tabIndex={wide ? 0 : undefined}>
      <table class={wide ? "wide" : "stacks"}>
        <thead>
          <tr>
            {shown.map(({ title, kind }, index) => (
              <th key={index} scope="col" class={kind}>
                {kind === "actions" ? <span class="unseen">{title}</span> : title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)}>
              {shown.map(({ title, kind, cell }, index) => (
                <td key={index} class={kind} data-title={title}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export interface Cursor {
  after: string | undefined;
  page: number;
  forward: (after: string) => void;
  back: () => void;
}

/** The place in a connection. It returns to the first page when `inputs` change. */
export function useCursor(inputs: unknown = null): Cursor {
  const key = JSON.stringify(inputs);
  const [state, setState] = useState({ key, trail: [] as string[] });
  const trail = state.key === key ? state.trail : [];
  return {
    after: trail.at(-1),
    page: trail.length + 1,
    forward: (after) => {
      if (after !== trail.at(-1)) setState({ key, trail: [...trail, after] });
    },
    back: () => setState({ key, trail: trail.slice(0, -1) }),
  };
}

interface PagerProps {
  cursor: Cursor;
  of: { pageInfo: { hasNextPage: boolean; endCursor: string | null }; totalCount?: number };
}

export function Pager({ cursor, of: { pageInfo, totalCount } }: PagerProps): VNode | null {
  const next = pageInfo.hasNextPage ? pageInfo.endCursor : null;
  if (cursor.page === 1 && next === null) return null;
  return (
    <div class="pager">
      <span class="muted">
        Page {cursor.page}
        {totalCount !== undefined && ` · ${count(totalCount)} in all`}
      </span>
      <button type="button" disabled={cursor.page === 1} onClick={cursor.back}>
        Previous
      </button>
      <button type="button" disabled={next === null} onClick={() => next && cursor.forward(next)}>
        Next
      </button>
    </div>
  );
}
