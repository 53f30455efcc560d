import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import type { ConditionInput, Filter, Operator } from "../../client/index.js";
import { go, href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { useReplaceGuard } from "../lib/use-replace-guard.js";
import { type Values } from "../lib/values.js";
import { SelectField, TextField } from "../ui/fields.js";
import { Form, FormContext } from "../ui/form.js";
import { Await, Card, NotFound, Page } from "../ui/page.js";
import { WindowFields } from "./window-fields.js";
import { windowInput, windowValues } from "./window-values.js";

export const OPERATORS: Record<Operator, string> = {
  EQ: "is",
  NE: "is not",
  LT: "is below",
  LTE: "is at most",
  GT: "is above",
  GTE: "is at least",
  IN: "is one of",
  CONTAINS: "contains",
  EXISTS: "exists",
};
const PARTS = ["field", "op", "value"];

export function FilterEditor({
  name,
  collection = "",
}: {
  name?: string;
  collection?: string;
}): VNode {
  const query = useQuery(
    async (client) => (name ? client.filter({ name }) : null),
    name ?? null,
    "slow",
  );
  if (!name) return <FilterForm initial={{ collection, window: "last", conditions: "0" }} />;
  return (
    <Await query={query}>
      {(filter) =>
        filter ? (
          <FilterForm name={name} initial={filterValues(filter.definition)} />
        ) : (
          <NotFound noun="filter" />
        )
      }
    </Await>
  );
}

function FilterForm({ name, initial }: { name?: string; initial: Values }): VNode {
  const collections = useQuery((client) => client.collections(), null, "slow").data?.nodes;
  const guard = useReplaceGuard("filter", name ? initial : null);
  const parent = { label: name ?? "Filters", href: href(name ? ["filters", name] : ["filters"]) };
  return (
    <Page title={name ? "Edit filter" : "New filter"} parent={parent}>
      <Form
        initial={initial}
        label="Save filter"
        cancelHref={parent.href}
        submit={async (values, client) => {
          const input = {
            name: values.name ?? "",
            collection: values.collection ?? "",
            window: windowInput(values),
            where: conditions(values),
          };
          const stored = await client.filter({ name: input.name });
          guard(stored && filterValues(stored.definition));
          return client.saveFilter({ input });
        }}
        done={(filter) => {
          go(["filters", filter.name]);
          return "Saved.";
        }}
      >
        <Card>
          <div class="fields">
            <TextField name="name" label="Name" readOnly={name !== undefined} />
            <TextField
              name="collection"
              label="Collection"
              suggestions={collections?.map((each) => each.name)}
            />
          </div>
        </Card>
        <Card title="Window">
          <WindowFields />
        </Card>
        <Card title="Conditions">
          <ConditionFields />
        </Card>
      </Form>
    </Page>
  );
}

function ConditionFields(): VNode {
  const { values, set } = useContext(FormContext);
  const total = Number(values.conditions);

  function remove(index: number): void {
    const changes: Values = { conditions: String(total - 1) };
    for (let row = index; row < total; row++) {
      for (const part of PARTS)
        changes[`where.${row}.${part}`] = values[`where.${row + 1}.${part}`] ?? "";
    }
    set(changes);
  }
  return (
    <>
      <p class="hint">
        Optional; a record must meet them all. A value is JSON where it reads as JSON (100, true,
        ["a", "b"], "007"), and text otherwise.
      </p>
      {Array.from({ length: total }, (_, index) => (
        <div key={index} class="condition" role="group" aria-label={`Condition ${index + 1}`}>
          <TextField name={`where.${index}.field`} label="Field" />
          <SelectField name={`where.${index}.op`} label="Test" options={OPERATORS} />
          <TextField code name={`where.${index}.value`} label="Value" />
          <button type="button" onClick={() => remove(index)}>
            Remove
          </button>
        </div>
      ))}
      <div>
        <button
          type="button"
          onClick={() => set({ conditions: String(total + 1), [`where.${total}.op`]: "EQ" })}
        >
          Add a condition
        </button>
      </div>
    </>
  );
}

function filterValues({ name, collection, window, where }: Filter["definition"]): Values {
  const values: Values = {
    name,
    collection,
    ...windowValues(window),
    conditions: String(where.length),
  };
  where.forEach(({ field, op, value }, index) => {
    const isPlainText =
      typeof value === "string" && /^.+$/.test(value) && readValue(value) === value;
    values[`where.${index}.field`] = field;
    values[`where.${index}.op`] = op;
    values[`where.${index}.value`] = isPlainText ? value : JSON.stringify(value);
  });
  return values;
}

function conditions(values: Values): ConditionInput[] {
  return Array.from({ length: Number(values.conditions) }, (_, index) => {
    const [field = "", op, value] = PARTS.map((part) => values[`where.${index}.${part}`]);
    return { field, op: op as Operator, value: value ? readValue(value) : undefined };
  });
}

function readValue(typed: string): unknown {
  // A long key of digits would lose its last ones as a number.
  if (/^\d+$/.test(typed) && !Number.isSafeInteger(Number(typed))) return typed;
  try {
    return JSON.parse(typed);
  } catch {
    return typed;
  }
}
