// A list in a form. Its own value is the number of rows, and a row's values go by paths such as `where.0.op`.
import type { ComponentChildren, VNode } from "preact";
import { useContext } from "preact/hooks";
import { SAVED } from "../lib/definitions.js";
import type { Values } from "../lib/values.js";
import { FormContext } from "../ui/form.js";

const PARTS = [
  "",
  ".field",
  ".op",
  ".value",
  ".caseSensitive",
  ".currencyField",
  ".isNoMoney",
  `.${SAVED}`,
];

export function rowsOf(values: Values, list: string): string[] {
  return Array.from({ length: Number(values[list] ?? 0) }, (_, index) => `${list}.${index}`);
}

interface RowsProps {
  list: string;
  noun: string;
  addLabel: string;
  /** What a new row's `op` starts as. */
  op?: string;
  children: (row: string) => ComponentChildren;
}

export function Rows({ list, noun, addLabel, op = "", children }: RowsProps): VNode {
  const { values, set } = useContext(FormContext);
  const rows = rowsOf(values, list);

  function remove(index: number): void {
    const changes: Values = { [list]: String(rows.length - 1) };
    for (let at = index; at < rows.length; at++) {
      for (const part of PARTS)
        changes[`${list}.${at}${part}`] = values[`${list}.${at + 1}${part}`] ?? "";
    }
    set(changes);
  }
  const add = (): void =>
    set({ [list]: String(rows.length + 1), [`${list}.${rows.length}.op`]: op });
  return (
    <>
      {rows.map((row, index) => (
        <div key={row} class="list-row" role="group" aria-label={`${noun} ${index + 1}`}>
          {children(row)}
          <button type="button" onClick={() => remove(index)}>
            Remove
          </button>
        </div>
      ))}
      <div>
        <button type="button" onClick={add}>
          {addLabel}
        </button>
      </div>
    </>
  );
}
