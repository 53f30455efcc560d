import { type Condition, OPERATORS } from "../../filters/condition.js";
import { type FilterDefinition, filterInWords } from "../../filters/definition.js";
import type { Filter } from "../../filters/api.js";
import { DECIMAL_MARKS } from "../../records/numbers.js";
import { builder } from "../builder.js";
import { connect, connectionType, pageArgs } from "../connection.js";
import { DeletionResult, orHeld } from "../held.js";
import { defineNode } from "../node.js";
import { WindowDefinitionType, WindowInputType } from "../time/window.js";
import { WarningType } from "../warning.js";
import { DateOrderType } from "./record-changes.js";
import { SummaryDefinitionType, SummaryInputType } from "./summary.js";

const MEANING = {
  whereAny: "If there are any, a record must also meet one of them.",
  decimalMark:
    "Settles text with two readings, such as 1.200. Without it, the field's other values do.",
  dateOrder:
    "Settles dates such as 03/04/2026 in conditions. Without it, the field's other values do.",
  caseSensitive:
    "If true, the field's name and its text must match exactly, in letter case and character width too.",
  summary: "What its runs and snapshots add up, and what a scheduled report is handed.",
};

export const OperatorType = builder.enumType("Operator", {
  description: "A record without the field fails every condition but `EXISTS: false`.",
  values: OPERATORS,
});

const DecimalMarkType = builder.enumType("DecimalMark", {
  description: "POINT reads 1,200 as twelve hundred, and COMMA reads 1.200 so.",
  values: DECIMAL_MARKS,
});

const ConditionInputType = builder.inputType("ConditionInput", {
  fields: (t) => ({
    field: t.string({ required: true, description: "A key of `data`, or a dotted path into it." }),
    op: t.field({ type: OperatorType, required: true }),
    value: t.field({
      type: "JSON",
      description:
        "A number, a date, or an amount such as 20% is compared as one, in any spelling. A list for IN. For EXISTS, default true.",
    }),
    caseSensitive: t.boolean({ description: MEANING.caseSensitive }),
  }),
});

export const FilterInputType = builder.inputType("FilterInput", {
  fields: (t) => ({
    name: t.string({ required: true }),
    collection: t.string({ required: true }),
    window: t.field({ type: WindowInputType, required: true }),
    where: t.field({ type: [ConditionInputType], description: "A record must meet all of them." }),
    whereAny: t.field({ type: [ConditionInputType], description: MEANING.whereAny }),
    decimalMark: t.field({ type: DecimalMarkType, description: MEANING.decimalMark }),
    dateOrder: t.field({ type: DateOrderType, description: MEANING.dateOrder }),
    summary: t.field({ type: SummaryInputType, description: MEANING.summary }),
  }),
});

const ConditionType = builder.objectRef<Condition>("Condition").implement({
  description: "A test of one field of a record's data.",
  fields: (t) => ({
    field: t.exposeString("field"),
    op: t.expose("op", { type: OperatorType }),
    value: t.field({ type: "JSON", nullable: true, resolve: ({ value }) => value }),
    caseSensitive: t.exposeBoolean("caseSensitive", {
      nullable: true,
      description: MEANING.caseSensitive,
    }),
  }),
});

export const FilterDefinitionType = builder
  .objectRef<FilterDefinition>("FilterDefinition")
  .implement({
    description: "Its input field for field, with defaults filled in.",
    fields: (t) => ({
      name: t.exposeString("name"),
      collection: t.exposeString("collection"),
      window: t.expose("window", { type: WindowDefinitionType }),
      where: t.expose("where", { type: [ConditionType] }),
      whereAny: t.expose("whereAny", { type: [ConditionType], description: MEANING.whereAny }),
      decimalMark: t.expose("decimalMark", {
        type: DecimalMarkType,
        nullable: true,
        description: MEANING.decimalMark,
      }),
      dateOrder: t.expose("dateOrder", {
        type: DateOrderType,
        nullable: true,
        description: MEANING.dateOrder,
      }),
      summary: t.expose("summary", {
        type: SummaryDefinitionType,
        nullable: true,
        description: MEANING.summary,
      }),
    }),
  });

export const FilterType = builder.objectRef<Filter>("Filter").implement({
  description: "The expression, never a result.",
  fields: (t) => ({
    id: t.exposeID("id"),
    name: t.exposeString("name"),
    definition: t.expose("definition", { type: FilterDefinitionType }),
    inWords: t.string({ resolve: ({ definition }) => filterInWords(definition) }),
    warnings: t.field({
      type: [WarningType],
      description: "Against its collection as it is now, such as a field that no record has.",
      resolve: (filter, _, context) =>
        context.load("filterWarnings", filter, (all) =>
          context.services.filters.warningsOf(context.caller, all),
        ),
    }),
    savedAt: t.expose("savedAt", {
      type: "DateTime",
      description: "When its definition last changed.",
    }),
  }),
});

const FilterConnection = connectionType("Filter", FilterType, { totalCount: false });
const FilterResult = orHeld("FilterResult", FilterType);

builder.queryFields((t) => ({
  filter: t.field({
    type: FilterType,
    nullable: true,
    description: "The saved filter of that name.",
    args: { name: t.arg.string({ required: true }) },
    resolve: (_, { name }, { services, caller }) => services.filters.filter(caller, name),
  }),
  filters: t.field({
    type: FilterConnection,
    description: "By name.",
    args: pageArgs(t),
    resolve: (_, args, { services, caller }) =>
      connect(args, {
        name: "filters",
        key: ["string"],
        keyOf: ({ name }: Filter) => [name],
        fetch: (page) => services.filters.filters(caller, page),
      }),
  }),
}));

builder.mutationFields((t) => ({
  saveFilter: t.field({
    type: FilterResult,
    description: "Creates or replaces the filter of that name. Its snapshots stay as they are.",
    args: { input: t.arg({ type: FilterInputType, required: true }) },
    resolve: (_, { input }, { services, caller }) => services.filters.saveFilter(caller, input),
  }),
  deleteFilter: t.field({
    type: DeletionResult,
    description: "Held while it has snapshots, or a schedule takes snapshots of it.",
    args: { name: t.arg.string({ required: true }) },
    resolve: (_, { name }, { services, caller }) => services.filters.deleteFilter(caller, name),
  }),
}));

defineNode(
  FilterType,
  "fil",
  async (id, { services, caller }) => (await services.filters.filtersById(caller, [id]))[0],
);
