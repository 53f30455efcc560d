import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import type { ConditionInput, Filter, FilterInput, Operator } from "../../client/index.js";
import { checkUnchanged, SAVED, savedIn, withEdits } from "../lib/definitions.js";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { isJson, json, text, type Values } from "../lib/values.js";
import { NameField, SelectField, TextField } from "../ui/fields.js";
import { Form, FormContext } from "../ui/form.js";
import { Await, Card, NotFound, Page } from "../ui/page.js";
import { WindowFields, windowInput, windowValues } from "./window-fields.js";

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
const PARTS = ["field", "op", "value", SAVED];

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
  const parent = { label: name ?? "Filters", href: href(name ? ["filters", name] : ["filters"]) };
  return (
    <Page title={name ? "Edit filter" : "New filter"} parent={parent}>
      <Form
        initial={initial}
        label="Save filter"
        cancelHref={parent.href}
        submit={async (values, client) => {
          const input = filterInput(values);
          const stored = await client.filter({ name: input.name });
          checkUnchanged("filter", values, stored?.definition);
          return client.saveFilter({ input });
        }}
        done={() => "Saved."}
        next={(filter) => href(["filters", filter.name])}
        valuesOf={(filter) => filterValues(filter.definition)}
      >
        <Card>
          <div class="fields">
            <NameField />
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

type Definition = Filter["definition"];
type Condition = Definition["where"][number];

export function filterValues(definition: Definition): Values {
  const { name, collection, window, where } = definition;
  return Object.assign(
    { name, collection, ...windowValues(window), conditions: String(where.length) },
    { [SAVED]: JSON.stringify(definition) },
    ...where.map((condition, index) => conditionValues(condition, `where.${index}.`)),
  );
}

export function filterInput(values: Values): FilterInput {
  const read = (from: Values): FilterInput => ({
    name: text(from, "name") ?? "",
    collection: text(from, "collection") ?? "",
    window: windowInput(from),
  });
  const saved = savedIn<Definition>(values);
  return {
    ...(saved ? withEdits(saved, read(filterValues(saved)), read(values)) : read(values)),
    where: Array.from({ length: Number(values.conditions) }, (_, index) =>
      conditionInput(values, `where.${index}.`),
    ),
  };
}

/** Each row carries its own saved condition, since removing a row renumbers the rest. */
function conditionValues(condition: Condition, prefix: string): Values {
  const { field, op, value } = condition;
  const isPlainText = typeof value === "string" && /^\S(.*\S)?$/.test(value) && isText(value);
  return {
    [`${prefix}field`]: field,
    [`${prefix}op`]: op,
    [`${prefix}value`]: isPlainText ? value : JSON.stringify(value),
    [prefix + SAVED]: JSON.stringify(condition),
  };
}

function conditionInput(values: Values, prefix: string): ConditionInput {
  const read = (from: Values): ConditionInput => {
    const typed = text(from, `${prefix}value`);
    return {
      field: text(from, `${prefix}field`) ?? "",
      op: from[`${prefix}op`] as Operator,
      value: typed && isText(typed) ? typed : json(from, `${prefix}value`),
    };
  };
  const saved = savedIn<Condition>(values, prefix + SAVED);
  return saved
    ? withEdits(saved, read(conditionValues(saved, prefix)), read(values))
    : read(values);
}

function isText(typed: string): boolean {
  // A long key of digits would lose its last ones as a number.
  return !isJson(typed) || (/^\d+$/.test(typed) && !Number.isSafeInteger(Number(typed)));
}
