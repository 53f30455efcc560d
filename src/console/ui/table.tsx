import type { ComponentChildren, VNode } from "preact";
import { useHistoryState } from "../lib/route.js";
import { count } from "../lib/words.js";
import { useStillRows } from "./still-rows.js";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** `lead` heads the row on a phone. A `name` may be long, and breaks anywhere. */
  kind?: "lead" | "name" | "number" | "actions";
}

interface TableProps<Row> {
  label: string;
  rows: Row[];
  rowKey: (row: Row) => string;
  columns: (Column<Row> | false)[];
  /** Has any number of columns. On a phone, each cell is a line with its column's title. */
  wide?: boolean;
  /** Its cells do not explain themselves, so on a phone each has its column's title. */
  labelled?: boolean;
}

export function Table<Row>(props: TableProps<Row>): VNode {
  const { label, rowKey, columns, wide, labelled } = props;
  const { rows, isGone, handlers } = useStillRows(props.rows, rowKey);
  const shown = columns.filter((column) => column !== false);
  return (
    <div class="table" role="group" aria-label={label} tabIndex={wide ? 0 : undefined}>
      <table class={`stacks${wide ? " wide" : ""}${labelled ? " labelled" : ""}`}>
        <thead>
          <tr>
            {shown.map(({ title, kind }, index) => (
              <th key={index} scope="col" class={kind}>
                {kind === "actions" ? <span class="unseen">{title}</span> : title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody {...handlers}>
          {rows.map((row) => (
            <tr key={rowKey(row)} class={isGone(row) ? "gone" : undefined}>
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
  reset: () => void;
}

/**
 * The page of a connection that is shown, which Back returns to. `list` tells the lists of one page
 * apart. It returns to the first page when `inputs` change.
 */
export function useCursor(list: string, inputs: unknown = null): Cursor {
  const key = JSON.stringify(inputs);
  const [state, setState] = useHistoryState<{ key: string; cursors: string[] }>(`list ${list}`);
  const cursors = state?.key === key ? state.cursors : [];
  return {
    after: cursors.at(-1),
    page: cursors.length + 1,
    forward: (after) => {
      if (after !== cursors.at(-1)) setState({ key, cursors: [...cursors, after] });
    },
    back: () => setState({ key, cursors: cursors.slice(0, -1) }),
    reset: () => setState({ key, cursors: [] }),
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
    <div class="pager" onClick={showTopOfList}>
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

/** Another page of a list is read from its top, while its buttons are at the bottom. */
function showTopOfList({ target, currentTarget }: MouseEvent): void {
  if (!(target instanceof HTMLButtonElement)) return;
  const list = (currentTarget as Element).parentElement;
  const top = scrollY + (list?.getBoundingClientRect().top ?? 0);
  if (top < scrollY) scrollTo(0, top < innerHeight / 2 ? 0 : top);
}
