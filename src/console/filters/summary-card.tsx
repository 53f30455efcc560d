// The totals of a live run or a snapshot, with a chart by period and a table by group.
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Client, Held, Window } from "../../client/index.js";
import type { DecimalMark } from "../../records/numbers.js";
import type { SummaryFragment } from "../generated/graphql.js";
import { setParams, useRoute } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { clockText, DAY, dayText, HOUR, milliseconds, monthText, zoned } from "../lib/time.js";
import { useLoad } from "../lib/use-query.js";
import { isHeld } from "../lib/values.js";
import { enumText, plural } from "../lib/words.js";
import { Chart } from "../ui/chart.js";
import { ActionButton, Picker } from "../ui/controls.js";
import { Await, Card, Facts } from "../ui/page.js";
import { Pager, Table, useCursor } from "../ui/table.js";
import { HeldNotice, Warnings } from "../ui/values.js";
import { cellText, saveFile, summaryToCsv } from "./files.js";
import { Cell } from "./records.js";
import { decimalText, measureText, type SummaryDefinition } from "./words.js";

type Unit = NonNullable<SummaryDefinition["every"]>;

const ONLY_A_COUNT: SummaryDefinition = {
  measures: [{ op: "COUNT", field: null, currencyField: null }],
  groupBy: [],
  every: null,
};
const GROUPS_PER_PAGE = 10;

interface SummaryCardProps {
  title: string;
  fileName: string;
  definition: SummaryDefinition | null;
  window: Window;
  decimalMark: DecimalMark | null;
  /** What else the figures depend on. */
  inputs: unknown;
  /** Its figures never change, so they are asked for again only after a failure. */
  frozen?: boolean;
  load: (client: Client, of: SummaryDefinition) => Promise<SummaryFragment | Held>;
}

export function SummaryCard(props: SummaryCardProps): VNode {
  const { title, fileName, window, inputs, frozen, load } = props;
  const definition = props.definition ?? ONLY_A_COUNT;
  const { measures, groupBy } = definition;
  const { client, slowRefreshes } = useSession();
  const failedAt = useRef(0);
  const query = useLoad(
    async () => ({
      timeZone: window.timeZone,
      periods: await load(client, {
        measures,
        groupBy: [],
        every: definition.every ?? unitFor(window),
      }),
      groups: groupBy.length > 0 ? await load(client, { measures, groupBy, every: null }) : null,
    }),
    [inputs, definition, window.from, window.to],
    frozen ? failedAt.current : slowRefreshes,
  );
  if (query.error) failedAt.current = slowRefreshes + 1;

  async function download(): Promise<number | Held> {
    const summary = await load(client, definition);
    if (isHeld(summary)) return summary;
    saveFile(`${fileName}-totals`, summaryToCsv(summary, window.timeZone, props.decimalMark));
    return summary.rows.length;
  }
  const actions = (
    <ActionButton reads run={download} done={(rows) => `Downloaded ${plural(rows, "row")}.`}>
      Download totals
    </ActionButton>
  );
  return (
    <Card title={title} actions={actions}>
      <Await query={query}>{(data) => <Figures title={title} {...data} />}</Await>
      {!props.definition && !frozen && (
        <p class="hint">For sums and groups, give the filter totals in its editor.</p>
      )}
    </Card>
  );
}

interface FiguresProps {
  title: string;
  timeZone: string;
  periods: SummaryFragment | Held;
  groups: SummaryFragment | Held | null;
}

function Figures({ title, timeZone, periods, groups }: FiguresProps): VNode {
  const { params } = useRoute();
  const summary = [groups, periods].find((each) => each?.__typename === "Summary");
  if (!summary) return <HeldNotice held={periods as Held} />;
  const { measures } = summary.definition;
  const names = measures.map(measureText);
  // The choice is in the address, so that live and frozen figures show the same measure.
  const measure = [
    names.indexOf(params.get("measure") ?? ""),
    measures.findIndex(({ op }) => op !== "COUNT"),
    0,
  ].find((index) => index >= 0)!;
  return (
    <>
      <Totals summary={summary} />
      <Warnings of={summary} />
      {names.length > 1 && (
        <div>
          <Picker
            label="Total to chart"
            value={names[measure]}
            options={Object.fromEntries(names.map((name) => [name, name]))}
            onPick={(name) => setParams({ measure: name })}
          />
        </div>
      )}
      {isHeld(periods) ? (
        <HeldNotice held={periods} />
      ) : (
        <Periods title={title} summary={periods} measure={measure} timeZone={timeZone} />
      )}
      {isHeld(groups) ? (
        <HeldNotice held={groups} />
      ) : (
        groups?.rows[0] && <Groups title={title} summary={groups} measure={measure} />
      )}
    </>
  );
}

export function Totals({ summary: { definition, totals } }: { summary: SummaryFragment }): VNode {
  const entries = definition.measures.map((measure, index) => [
    measureText(measure),
    <strong key={index}>{decimalText(totals[index])}</strong>,
  ]);
  return (
    <div class="figures totals">
      <Facts of={Object.fromEntries(entries)} />
    </div>
  );
}

interface PartProps {
  title: string;
  summary: SummaryFragment;
  /** The index of the chosen one. */
  measure: number;
}

function Periods({ title, summary, measure, timeZone }: PartProps & { timeZone: string }): VNode {
  const unit = summary.definition.every!;
  const hasFractions = summary.rows.some(({ values }) => values[measure]?.includes("."));
  const minimumFractionDigits = hasFractions ? 2 : 0;
  return (
    <Chart
      label={`${title} by ${unit.toLowerCase()}`}
      kind="bars"
      stepTitle={enumText(unit)}
      series={[`${measureText(summary.definition.measures[measure]!)}, by ${unit.toLowerCase()}`]}
      steps={summary.rows.map(({ from, values }) => ({
        label: periodText(from!, unit, timeZone),
        values: [values[measure] == null ? null : Number(values[measure])],
      }))}
      format={(value) =>
        value.toLocaleString("en-US", { minimumFractionDigits, maximumFractionDigits: 20 })
      }
    />
  );
}

/** The largest first. */
function Groups({ title, summary: { definition, rows }, measure }: PartProps): VNode {
  type Row = (typeof rows)[number];
  const cursor = useCursor(title, [definition, measure, rows.length]);
  const start = Number(cursor.after ?? 0);
  const end = start + GROUPS_PER_PAGE;
  const size = ({ values }: Row): number => Number(values[measure] ?? -Number.MAX_VALUE);
  const shown = rows.toSorted((a, b) => size(b) - size(a)).slice(start, end);
  const pageInfo = { hasNextPage: end < rows.length, endCursor: String(end) };
  return (
    <>
      <Table
        wide
        label={`${title} by group`}
        rows={shown}
        rowKey={({ group }) => JSON.stringify(group)}
        columns={[
          ...definition.groupBy.map((field, index) => ({
            title: field,
            cell: ({ group }: Row) => <Cell value={cellText(group[index]) || "(none)"} />,
          })),
          ...definition.measures.map((each, index) => ({
            title: measureText(each),
            kind: "number" as const,
            cell: ({ values }: Row) =>
              decimalText(
                values[index],
                shown.map((row) => row.values[index]),
              ),
          })),
        ]}
      />
      <Pager cursor={cursor} of={{ pageInfo, totalCount: rows.length }} />
    </>
  );
}

/** For a summary that names no period: one that gives a readable number of bars. */
function unitFor({ from, to }: Window): Unit {
  const length = milliseconds(to) - milliseconds(from);
  if (length <= 2 * HOUR) return "MINUTE";
  if (length <= 25 * HOUR) return "HOUR";
  if (length <= 93 * DAY) return "DAY";
  return length <= 1100 * DAY ? "MONTH" : "YEAR";
}

function periodText(from: string, unit: Unit, timeZone: string): string {
  const time = zoned(from, timeZone);
  if (unit === "MINUTE" || unit === "HOUR") return `${dayText(time)}, ${clockText(time)}`;
  return unit === "DAY" || unit === "WEEK" ? dayText(time) : `${monthText(time)} ${time.year}`;
}
