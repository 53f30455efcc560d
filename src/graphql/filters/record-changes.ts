import { DATE_ORDERS, NUMERIC_TIME_UNITS } from "../../records/import/options.js";
import { isHeld } from "../../base/held.js";
import { uploadedFile } from "../../records/import/upload.js";
import type { RecordChanges } from "../../records/record.js";
import { builder } from "../builder.js";
import { orHeld } from "../held.js";

const RecordInputType = builder.inputType("RecordInput", {
  description: "`time` is an instant with an offset, or a plain date (2026-03-10).",
  fields: (t) => ({
    key: t.string({ required: true, description: "Up to 500 characters." }),
    time: t.string({ required: true }),
    data: t.field({ type: "JSON", description: "Default {}." }),
  }),
});

const DateOrderType = builder.enumType("DateOrder", {
  description: "Whether 03/04/2026 begins with the day or the month.",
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
    rowKeys: t.boolean({ description: "Number the rows from 1, for a file with no key column." }),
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
  }),
});

const RecordChangesType = builder.objectRef<RecordChanges>("RecordChanges").implement({
  description: "How many records a write touched.",
  fields: (t) => ({
    added: t.expose("added", { type: "SafeInt" }),
    changed: t.expose("changed", { type: "SafeInt" }),
    unchanged: t.expose("unchanged", { type: "SafeInt" }),
    deleted: t.expose("deleted", { type: "SafeInt" }),
  }),
});

const RecordChangesResult = orHeld("RecordChangesResult", RecordChangesType);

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
    resolve: async (_, { collection, text, options }, { services, caller }) => {
      const { readRecords } = await import("../../records/import/read-records.js");
      return services.records.importRecords(caller, collection, readRecords({ text }, options));
    },
  }),
  importFile: t.field({
    type: RecordChangesResult,
    description: "Like `importRecords`, for a file's bytes as they were saved. Up to 12 MB.",
    args: {
      collection: t.arg.string({ required: true }),
      base64: t.arg.string({ required: true, description: "The file's bytes." }),
      options: t.arg({ type: ImportOptionsType }),
    },
    resolve: async (_, { collection, base64, options }, { services, caller }) => {
      const file = uploadedFile(base64);
      if (isHeld(file)) return file;
      const { readRecords } = await import("../../records/import/read-records.js");
      return services.records.importRecords(caller, collection, readRecords(file, options));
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
