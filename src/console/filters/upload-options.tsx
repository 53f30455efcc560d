// The upload form's options, for what a file cannot say about itself.
import type { VNode } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import type { ImportOptions } from "../../client/index.js";
import { lines, text, type Values, whole } from "../lib/values.js";
import { enumLabels } from "../lib/words.js";
import { CheckField, SelectField, TextField, ZoneField } from "../ui/fields.js";
import { FormContext } from "../ui/form.js";

const ENCODING = "options.encoding";
const ENCODINGS = ["windows-1250", "windows-1251", "windows-1252", "shift_jis", "gbk"];

/** Such as `key field ref, date order DMY`. */
export function optionsText(options: Values): string {
  const texts = Object.entries(options).map(([name, value]) => {
    const words = name
      .slice("options.".length)
      .replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    return value === "true" ? words : `${words} ${value}`;
  });
  return texts.join(", ");
}

/** It has the whole width, for a line in each likely encoding. Choosing one of them sends the file again. */
function EncodingField(): VNode {
  const { values, problem } = useContext(FormContext);
  const frame = useRef<HTMLDivElement>(null);
  const offered = useRef<readonly string[]>([]);
  useLayoutEffect(() => {
    const isChosen = !problem && offered.current.includes(values[ENCODING] ?? "");
    offered.current = problem?.field === ENCODING ? problem.choices : [];
    if (isChosen) frame.current?.closest("form")?.requestSubmit();
  }, [problem]);
  return (
    <div ref={frame}>
      <TextField name={ENCODING} label="Encoding" suggestions={ENCODINGS} />
    </div>
  );
}

export function OptionFields(): VNode {
  return (
    <details>
      <summary>Options, for what the file leaves open</summary>
      <div class="fields">
        <TextField name="options.keyField" label="Key column" />
        <TextField name="options.timeField" label="Time column" />
        <TextField name="options.timeOfDayField" label="Time of day column" />
        <ZoneField name="options.timeZone" hint="For times without an offset." />
        <SelectField
          name="options.dateOrder"
          label="Date order"
          blank="From the file"
          options={{ DMY: "Day first", MDY: "Month first", YMD: "Year first" }}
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
      <EncodingField />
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
    dateOrder: text<NonNullable<ImportOptions["dateOrder"]>>(values, "options.dateOrder"),
    timeZone: text(values, "options.timeZone"),
    firstYear: whole(values, "options.firstYear"),
    timeUnit: text<NonNullable<ImportOptions["timeUnit"]>>(values, "options.timeUnit"),
    recordsPath: text(values, "options.recordsPath"),
    columns: list("options.columns"),
    encoding: text(values, "options.encoding"),
    sheet: text(values, "options.sheet"),
    skipIncomplete: isTicked("options.skipIncomplete"),
    replace: isTicked("options.replace"),
    replaceFrom: text(values, "options.replaceFrom"),
    replaceTo: text(values, "options.replaceTo"),
  };
}
