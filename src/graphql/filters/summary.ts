import {
  MEASURE_OPS,
  type Measure,
  type Summary,
  type SummaryDefinition,
  type SummaryRow,
} from "../../filters/summary/definition.js";
import { builder } from "../builder.js";
import { orHeld } from "../held.js";
import { WindowUnitType } from "../time/window.js";
import { WarningType } from "../warning.js";

const MEANING = {
  op: "What to work out.",
  field: "A key of `data`, or a dotted path. Without it, COUNT counts the records.",
  currencyField:
    'The field that names each amount\'s currency. Left out, any field with a name such as Currency, or in which nine values in ten are ISO 4217 codes or currency signs. "" says that the measure is no money.',
  measures: "From 1 to 20. Each passes over values that are absent, null or empty.",
  groupBy: "Up to 5 fields. Each combination of their values gets a row.",
  every: "Cuts the window into periods, on its own calendar and in its zone.",
};

const MeasureOpType = builder.enumType("MeasureOp", {
  description: "Exact in decimal. AVERAGE rounds half to even at six places.",
  values: MEASURE_OPS,
});

const MeasureInputType = builder.inputType("MeasureInput", {
  description: "One figure of a summary.",
  fields: (t) => ({
    op: t.field({ type: MeasureOpType, required: true, description: MEANING.op }),
    field: t.string({ description: MEANING.field }),
    currencyField: t.string({ description: MEANING.currencyField }),
  }),
});

export const SummaryInputType = builder.inputType("SummaryInput", {
  description: "What to add up, and by what. It may come to 10,000 rows.",
  fields: (t) => ({
    measures: t.field({ type: [MeasureInputType], required: true, description: MEANING.measures }),
    groupBy: t.stringList({ description: MEANING.groupBy }),
    every: t.field({ type: WindowUnitType, description: MEANING.every }),
  }),
});

const MeasureType = builder.objectRef<Measure>("Measure").implement({
  description: "One figure of a summary.",
  fields: (t) => ({
    op: t.expose("op", { type: MeasureOpType, description: MEANING.op }),
    field: t.exposeString("field", { nullable: true, description: MEANING.field }),
    currencyField: t.exposeString("currencyField", {
      nullable: true,
      description: MEANING.currencyField,
    }),
  }),
});

export const SummaryDefinitionType = builder
  .objectRef<SummaryDefinition>("SummaryDefinition")
  .implement({
    description: "A SummaryInput field for field, with defaults filled in.",
    fields: (t) => ({
      measures: t.expose("measures", { type: [MeasureType], description: MEANING.measures }),
      groupBy: t.exposeStringList("groupBy", { description: MEANING.groupBy }),
      every: t.expose("every", {
        type: WindowUnitType,
        nullable: true,
        description: MEANING.every,
      }),
    }),
  });

const NULLABLE_ITEMS = { list: false, items: true } as const;

const SummaryRowType = builder.objectRef<SummaryRow>("SummaryRow").implement({
  description: "The records of one period and one group.",
  fields: (t) => ({
    from: t.expose("from", {
      type: "DateTime",
      nullable: true,
      description: "Where its period starts, or the window if that is later. Null without `every`.",
    }),
    group: t.field({
      type: ["JSON"],
      nullable: NULLABLE_ITEMS,
      description:
        "One value for each field of `groupBy`, as its first record spells it. Null where it is absent.",
      resolve: ({ group }) => group,
    }),
    values: t.field({
      type: ["String"],
      nullable: NULLABLE_ITEMS,
      description: "Like `totals`, for this row.",
      resolve: ({ values }) => values,
    }),
  }),
});

const SummaryType = builder.objectRef<Summary>("Summary").implement({
  description: "A filter's result, added up.",
  fields: (t) => ({
    definition: t.expose("definition", {
      type: SummaryDefinitionType,
      description: "What the totals, groups and periods are.",
    }),
    totals: t.field({
      type: ["String"],
      nullable: NULLABLE_ITEMS,
      description:
        "One exact decimal, as text, for each measure. Null for an average, minimum or maximum of no values, and for amounts in two currencies.",
      resolve: ({ totals }) => totals,
    }),
    rows: t.field({
      type: [SummaryRowType],
      description: "By `from`, then group. Without `groupBy`, empty periods are listed too.",
      resolve: ({ rows }, _, context) => {
        context.countRows(rows.length);
        return rows;
      },
    }),
    warnings: t.expose("warnings", {
      type: [WarningType],
      description: "About its own fields. Those about the conditions are beside it.",
    }),
  }),
});

export const SummaryResult = orHeld("SummaryResult", SummaryType);

export const SUMMARY_MEANING =
  "Totals, by period and group. It takes `of`, or else the filter's own.";
