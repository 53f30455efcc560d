import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { ImportOptions } from "../../client/index.js";
import { FieldError, text, type Values, whole } from "../lib/values.js";
import { count, enumLabels } from "../lib/words.js";
import { DialogButton } from "../ui/dialog.js";
import { CheckField, Field, SelectField, TextField, ZoneField } from "../ui/fields.js";
import { Form } from "../ui/form.js";
import { decodeFile } from "./files.js";

const LARGEST_BYTES = 16 * 1024 * 1024;

export function UploadButton({ collection = "" }: { collection?: string }): VNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <DialogButton label="Upload a file…" title="Upload records">
      <Form
        label="Import"
        initial={{ collection }}
        submit={async (values, client) => {
          const file = picker.current?.files?.[0];
          if (!file) throw new FieldError("text", "Choose a file.");
          if (file.size > LARGEST_BYTES)
            throw new FieldError(
              "text",
              "That is over the limit of 16 MiB. Use duly import, which has none.",
            );
          const content = decodeFile(
            new Uint8Array(await file.arrayBuffer()),
            values.windows1252 === "true",
          );
          return client.importRecords({
            collection: values.collection ?? "",
            text: content,
            options: importOptions(values),
          });
        }}
        done={({ added, changed, unchanged }) =>
          `Imported: ${count(added)} added, ${count(changed)} changed, ${count(unchanged)} unchanged.`
        }
      >
        <Field
          name="text"
          label="File"
          choosable={false}
          hint="CSV, TSV, JSON or JSON Lines. All of it is imported, or none."
        >
          {(control, _, set) => (
            <input
              {...control}
              ref={picker}
              type="file"
              onChange={(event) => set(event.currentTarget.value)}
            />
          )}
        </Field>
        <TextField
          name="collection"
          label="Collection"
          hint="A new name makes a new collection. A record with a known key replaces the old one."
        />
        <details>
          <summary>Options, for what the file leaves open</summary>
          <div class="fields">
            <TextField name="options.keyField" label="Key column" />
            <TextField name="options.timeField" label="Time column" />
            <SelectField
              name="options.dateOrder"
              label="Date order"
              blank="From the file"
              options={{ DMY: "Day first", MDY: "Month first" }}
            />
            <ZoneField name="options.timeZone" hint="For times without an offset." />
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
            <TextField
              name="options.recordsPath"
              label="Path to the records"
              hint="In a JSON document."
            />
            <CheckField name="options.rowKeys" label="Number the rows as keys" />
            <CheckField name="windows1252" label="Read it as Windows-1252" />
          </div>
        </details>
      </Form>
    </DialogButton>
  );
}

function importOptions(values: Values): ImportOptions {
  return {
    keyField: text(values, "options.keyField"),
    timeField: text(values, "options.timeField"),
    dateOrder: text<"DMY" | "MDY">(values, "options.dateOrder"),
    timeZone: text(values, "options.timeZone"),
    firstYear: whole(values, "options.firstYear"),
    timeUnit: text<NonNullable<ImportOptions["timeUnit"]>>(values, "options.timeUnit"),
    recordsPath: text(values, "options.recordsPath"),
    rowKeys: values["options.rowKeys"] === "true" || undefined,
  };
}
