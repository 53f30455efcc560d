import type { ImportRequest, ImportResult } from "../../records/import/import-file.js";
import { DATE_ORDERS, NUMERIC_TIME_UNITS } from "../../records/import/options.js";
import { type Held, isHeld } from "../../base/held.js";
import { uploadedFile } from "../../records/import/upload.js";
import type { RecordChanges } from "../../records/record.js";
import { builder } from "../builder.js";
import type { Context } from "../context.js";
import { orHeld } from "../held.js";
import { WarningType } from "../warning.js";

const RecordInputType = builder.inputType("RecordInput", {
  description: "`time` is an instant with an offset, or a plain date (2026-03-10).",
  fields: (t) => ({
    key: t.string({ required: true, description: "Up to 500 characters." }),
    time: t.string({ required: true }),
    data: t.field({ type: "JSON", description: "Default {}." }),
  }),
});

export const DateOrderType = builder.enumType("DateOrder", {
  description: "Whether a date such as 03/04/26 begins with the day, the month or the year.",
  values: DATE_ORDERS,
});

const NumericTimeUnitType = builder.enumType("NumericTimeUnit", {
  description: "Seconds or milliseconds since 1970, or a spreadsheet's serial days.",
  values: NUMERIC_TIME_UNITS,
});

const ImportOptionsType = builder.inputType("ImportOptions", {
  description: "What a file cannot say about itself. A Held names the option that it needs.",
  fields: (t) => ({
    keyField: t.string({
      description: "A column or key; in JSON, also a dotted path. Likewise `timeField`.",
    }),
    rowKeys: t.boolean({
      description: "Number the rows from 1. A later file overwrites them by position.",
    }),
    timeField: t.string(),
    timeZone: t.string({ description: "For times written without an offset." }),
    dateOrder: t.field({ type: DateOrderType }),
    firstYear: t.int({ description: "Two-digit years fall in the hundred years that begin here." }),
    timeUnit: t.field({
      type: NumericTimeUnitType,
      description: "What a bare number in the time column counts.",
    }),
    recordsPath: t.string({
      description: "The dotted path to the array of records, in a JSON document.",
    }),
    replace: t.boolean({
      description: "Delete the records that the file lacks. Held for a file with no records.",
    }),
    replaceFrom: t.string({
      description:
        "With `replaceTo`: delete the records in that span that the file lacks. A plain date or an instant.",
    }),
    replaceTo: t.string({
      description:
        "The end of that span. A plain date includes its day, and an instant is left out.",
    }),
    contentKeys: t.boolean({
      description:
        "Make each key from the row's cells, so that overlapping files neither double nor overwrite.",
    }),
    keyFields: t.stringList({
      description:
        "Columns whose cells, joined by `/`, are the key. A `/` or `\\` in a cell gets a `\\` before it.",
    }),
    timeOfDayField: t.string({ description: "A column of times, to join to the date." }),
    skipIncomplete: t.boolean({
      description: "Leave out rows with no key, no readable time or too few cells, with a warning.",
    }),
    columns: t.stringList({ description: "The names of the columns, for a file with no header." }),
    encoding: t.string({ description: "Such as windows-1250. Only for `importFile`." }),
    sheet: t.string({ description: "Of an .xlsx workbook in which several sheets have rows." }),
  }),
});

const RecordChangesType = builder
  .objectRef<RecordChanges & Partial<ImportResult>>("RecordChanges")
  .implement({
    description: "How many records a write touched.",
    fields: (t) => ({
      added: t.expose("added", { type: "SafeInt" }),
      changed: t.expose("changed", { type: "SafeInt" }),
      unchanged: t.expose("unchanged", { type: "SafeInt" }),
      deleted: t.expose("deleted", { type: "SafeInt" }),
      warnings: t.field({
        type: [WarningType],
        description: "What an import left out, assumed or overwrote. Empty for other writes.",
        resolve: ({ warnings = [] }) => warnings,
      }),
    }),
  });

const RecordChangesResult = orHeld("RecordChangesResult", RecordChangesType);

async function runImport(
  { services, caller }: Context,
  request: ImportRequest,
): Promise<ImportResult | Held> {
  const { importFile } = await import("../../records/import/import-file.js");
  return importFile(services.records, caller, request);
}

builder.mutationFields((t) => ({
  saveRecords: t.field({
    type: RecordChangesResult,
    description: "Adds or replaces by key, and creates the collection if it is new.",
    args: {
      collection: t.arg.string({ required: true }),
      records: t.arg({ type: [RecordInputType], required: true }),
    },
    resolve: (_, { collection, records }, { services, caller }) =>
      services.records.saveRecords(caller, collection, records),
  }),
  importRecords: t.field({
    type: RecordChangesResult,
    description: "Saves the records of a CSV, TSV, JSON or JSON Lines text. All or nothing.",
    args: {
      collection: t.arg.string({ required: true }),
      text: t.arg.string({ required: true }),
      options: t.arg({ type: ImportOptionsType }),
    },
    resolve: (_, { collection, text, options }, context) =>
      runImport(context, { collection, source: { text }, options }),
  }),
  importFile: t.field({
    type: RecordChangesResult,
    description:
      "Like `importRecords`, for a file's bytes as they were saved, also .xlsx and gzip. Up to 12 MB, and 100 MB unpacked.",
    args: {
      collection: t.arg.string({ required: true }),
      base64: t.arg.string({ required: true, description: "The file's bytes." }),
      options: t.arg({ type: ImportOptionsType }),
    },
    resolve: (_, { collection, base64, options }, context) => {
      const source = uploadedFile(base64);
      return isHeld(source) ? source : runImport(context, { collection, source, options });
    },
  }),
  deleteRecords: t.field({
    type: RecordChangesResult,
    description:
      "Passes over a key that the collection does not have. Snapshots keep their records.",
    args: {
      collection: t.arg.string({ required: true }),
      keys: t.arg.stringList({ required: true }),
    },
    resolve: (_, { collection, keys }, { services, caller }) =>
      services.records.deleteRecords(caller, collection, keys),
  }),
}));
