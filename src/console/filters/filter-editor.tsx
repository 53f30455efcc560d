import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { parseQuantity } from "../../records/numbers.js";
import { kindInEquality, kindInOrder } from "../../records/text-kind.js";
import { checkUnchanged } from "../lib/definitions.js";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { text, type Values } from "../lib/values.js";
import { enumLabels } from "../lib/words.js";
import { CheckField, NameField, SelectField, TextField } from "../ui/fields.js";
import { Form, FormContext } from "../ui/form.js";
import { Await, Card, NotFound, Page } from "../ui/page.js";
import { ORDERINGS } from "./condition-value.js";
import { WithMatches } from "./filter-preview.js";
import { conditionInput, filterInput, filterValues } from "./filter-values.js";
import { Rows } from "./rows.js";
import { WindowFields } from "./window-fields.js";
import { DATE_ORDERS, DECIMAL_MARKS, MEASURES, OPERATORS } from "./words.js";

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
  if (!name) return <FilterForm initial={{ collection, window: "last" }} />;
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
        <WithMatches>
          <RecordFields />
        </WithMatches>
      </Form>
    </Page>
  );
}

/** The parts of the form that name fields of the collection's records. */
function RecordFields(): VNode {
  const { values } = useContext(FormContext);
  const name = text(values, "collection") ?? "";
  const fields = useQuery((client) => client.collection({ name }), name, "typed").data?.fields;
  const condition = (row: string): VNode => (
    <>
      <TextField name={`${row}.field`} label="Field" suggestions={fields} />
      <div class="form">
        <SelectField name={`${row}.op`} label="Test" options={OPERATORS} />
        <CheckField name={`${row}.caseSensitive`} label="Match case" />
      </div>
      <TextField code name={`${row}.value`} label="Value" hint={readingOf(values, row)} />
    </>
  );
  return (
    <>
      <Card title="Conditions">
        <p class="hint">
          Optional. A record must meet every condition, and one of the alternatives if there are
          any. Write an amount as you would anywhere, a list with commas, and "100" in quotes to
          mean text.
        </p>
        <Rows list="where" noun="Condition" addLabel="Add a condition" op="EQ">
          {condition}
        </Rows>
        {Number(values.whereAny) > 0 && <h3>One of these</h3>}
        <Rows list="whereAny" noun="Alternative" addLabel="Add an alternative" op="EQ">
          {condition}
        </Rows>
        <div class="fields">
          <SelectField
            name="decimalMark"
            label="Decimal mark"
            blank="From the field’s other values"
            options={DECIMAL_MARKS}
            hint="For amounts in the records that have two readings, such as 1.200."
          />
          <SelectField
            name="dateOrder"
            label="Date order"
            blank="From the field’s other values"
            options={DATE_ORDERS}
            hint="For dates in the records that have two readings, such as 03/04/2026."
          />
        </div>
      </Card>
      <Card title="Totals">
        <p class="hint">
          Optional. The filter’s page shows them, and a scheduled report gets them.
        </p>
        <Rows list="summary.measures" noun="Total" addLabel="Add a total" op="SUM">
          {(row) => (
            <>
              <SelectField name={`${row}.op`} label="Work out" options={MEASURES} />
              <TextField
                name={`${row}.field`}
                label="Of"
                suggestions={fields}
                placeholder={values[`${row}.op`] === "COUNT" ? "The records" : undefined}
              />
              <div class="form">
                {values[`${row}.isNoMoney`] !== "true" && (
                  <TextField
                    name={`${row}.currencyField`}
                    label="Currency field"
                    suggestions={fields}
                    placeholder="Any that has only currency codes"
                  />
                )}
                <CheckField name={`${row}.isNoMoney`} label="Not money" />
              </div>
            </>
          )}
        </Rows>
        <Rows list="summary.groupBy" noun="Group" addLabel="Add a group">
          {(row) => <TextField name={row} label="Group by" suggestions={fields} />}
        </Rows>
        <div class="fields">
          <SelectField
            name="summary.every"
            label="For each"
            blank="The whole window"
            options={enumLabels("MINUTE", "HOUR", "DAY", "WEEK", "MONTH", "QUARTER", "YEAR")}
          />
        </div>
      </Card>
    </>
  );
}

function readingOf(values: Values, row: string): string | undefined {
  try {
    const { op, value, caseSensitive } = conditionInput(values, row);
    if (typeof value === "number") return `Read as the number ${value}.`;
    if (Array.isArray(value)) return `Read as the list ${JSON.stringify(value)}.`;
    if (typeof value !== "string") return undefined;
    const isOrdering = ORDERINGS.includes(op);
    if (op === "CONTAINS" || (caseSensitive && !isOrdering)) return "Read as text.";
    const kind = isOrdering ? kindInOrder(value) : kindInEquality(value);
    if (kind === "amount") return `Read as an amount in ${parseQuantity(value)?.currency}.`;
    return kind === "date" ? "Read as a date." : "Read as text.";
  } catch {
    // The preview puts the question at the field.
    return undefined;
  }
}
