// What a file cannot say about itself: the upload form's options, and the memory of the last ones.
import type { VNode } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import type { ImportOptions } from "../../client/index.js";
import { useStored } from "../lib/session.js";
import { lines, text, type Values, whole } from "../lib/values.js";
import { enumLabels } from "../lib/words.js";
import { CheckField, SelectField, TextField, ZoneField } from "../ui/fields.js";
import { FormContext } from "../ui/form.js";

const ENCODINGS = ["windows-1250", "windows-1251", "windows-1252", "shift_jis", "gb18030"];

interface LastOptions {
  of: (collection: string) => Values;
  keep: (collection: string, values: Values) => void;
}

/** Kept in this browser. `replace` never is, since it deletes. */
export function useLastOptions(): LastOptions {
  const [stored, store] = useStored("localStorage", "upload-options");
  const all = new Map<string, Values>(JSON.parse(stored || "[]"));
  return {
    of: (collection) => all.get(collection) ?? {},
    keep(collection, values) {
      const kept = Object.entries(values).filter(
        ([name, value]) => value && name.startsWith("options.") && name !== "options.replace",
      );
      store(JSON.stringify([...all.set(collection, Object.fromEntries(kept))]));
    },
  };
}

/** `last` is what the collection in the form was last uploaded with. */
export function OptionFields({ last }: { last: Values }): VNode {
  const { values, set } = useContext(FormContext);
  const filledIn = useRef(last);
  // Another collection brings its own options, except where the user has chosen one.
  useLayoutEffect(() => {
    const before = filledIn.current;
    filledIn.current = last;
    const untouched = Object.keys({ ...before, ...last }).filter(
      (name) => (values[name] ?? "") === (before[name] ?? ""),
    );
    set(Object.fromEntries(untouched.map((name) => [name, last[name] ?? ""])));
  }, [values.collection]);
  const isRemembered = Object.keys(last).length > 0;
  return (
    <details open={isRemembered || undefined}>
      <summary>
        {isRemembered ? "Options, from the last upload" : "Options, for what the file leaves open"}
      </summary>
      <div class="fields">
        <TextField name="options.keyField" label="Key column" />
        <TextField name="options.timeField" label="Time column" />
        <TextField name="options.timeOfDayField" label="Time of day column" />
        <ZoneField name="options.timeZone" hint="For times without an offset." />
        <SelectField
          name="options.dateOrder"
          label="Date order"
          blank="From the file"
          options={{ DMY: "Day first", MDY: "Month first" }}
        />
        <TextField
          name="options.firstYear"
          label="First year"
          hint="For two-digit years, such as 1950."
        />
        <SelectField
          name="options.timeUnit"
          label="A bare number counts"
          blank="From the file"
          options={enumLabels("SECONDS", "MILLISECONDS", "EXCEL_DAYS")}
        />
        <TextField name="options.encoding" label="Encoding" suggestions={ENCODINGS} />
        <TextField name="options.sheet" label="Sheet" hint="Of a workbook." />
        <TextField name="options.recordsPath" label="Path to the records" hint="In JSON." />
        <TextField
          name="options.keyFields"
          label="Key of several columns"
          lines={2}
          hint="One on each line."
        />
        <TextField
          name="options.columns"
          label="Column names"
          lines={2}
          hint="One on each line, for a file with no header."
        />
        <CheckField
          name="options.contentKeys"
          label="Make keys from the cells"
          hint="For statements that may overlap."
        />
        <CheckField
          name="options.rowKeys"
          label="Number the rows as keys"
          hint="A later file overwrites them."
        />
        <CheckField name="options.skipIncomplete" label="Leave out incomplete rows" />
      </div>
    </details>
  );
}

export function importOptions(values: Values): ImportOptions {
  const isTicked = (name: string): true | undefined => values[name] === "true" || undefined;
  const list = (name: string): string[] | undefined =>
    text(values, name) === undefined ? undefined : lines(values, name);
  return {
    keyField: text(values, "options.keyField"),
    keyFields: list("options.keyFields"),
    contentKeys: isTicked("options.contentKeys"),
    rowKeys: isTicked("options.rowKeys"),
    timeField: text(values, "options.timeField"),
    timeOfDayField: text(values, "options.timeOfDayField"),
    dateOrder: text<"DMY" | "MDY">(values, "options.dateOrder"),
    timeZone: text(values, "options.timeZone"),
    firstYear: whole(values, "options.firstYear"),
    timeUnit: text<NonNullable<ImportOptions["timeUnit"]>>(values, "options.timeUnit"),
    recordsPath: text(values, "options.recordsPath"),
    columns: list("options.columns"),
    encoding: text(values, "options.encoding"),
    sheet: text(values, "options.sheet"),
    skipIncomplete: isTicked("options.skipIncomplete"),
    replace: isTicked("options.replace"),
  };
}
