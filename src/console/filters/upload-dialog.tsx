import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { ImportOptions } from "../../client/index.js";
import { FieldError, text, type Values, whole } from "../lib/values.js";
import { count, enumLabels } from "../lib/words.js";
import { DialogButton } from "../ui/dialog.js";
import { CheckField, Field, SelectField, TextField, ZoneField } from "../ui/fields.js";
import { Form } from "../ui/form.js";

const FILE = "text";
// As base64, this fits in a request of 16 MiB with room for the rest.
const LARGEST_BYTES = 12_000_000;

export function UploadButton({ collection = "" }: { collection?: string }): VNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <DialogButton label="Upload a file…" title="Upload records">
      <Form
        label="Import"
        initial={{ collection }}
        submit={async (values, client) => {
          const options = importOptions(values);
          const base64 = await readChosenFile(picker.current);
          return client.importFile({
            collection:
              values.collection === collection ? collection : (text(values, "collection") ?? ""),
            base64,
            options,
          });
        }}
        done={({ added, changed, unchanged }) =>
          `Imported: ${count(added)} added, ${count(changed)} changed, ${count(unchanged)} unchanged.`
        }
      >
        <Field
          name={FILE}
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
          </div>
        </details>
      </Form>
    </DialogButton>
  );
}

async function readChosenFile(picker: HTMLInputElement | null): Promise<string> {
  const file = picker?.files?.[0];
  if (!picker || !file) throw new FieldError(FILE, "Choose a file.");
  if (file.size > LARGEST_BYTES)
    throw new FieldError(FILE, "That is over the limit of 12 MB. Use duly import, which has none.");
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.addEventListener("loadend", resolve);
    reader.readAsDataURL(file);
  });
  if (typeof reader.result === "string") return reader.result.split(",")[1] ?? "";
  // A browser refuses to read a file that was saved again after it was chosen.
  picker.value = "";
  throw new FieldError(
    FILE,
    "The file has changed or moved since you chose it. Choose the file again.",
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
