import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { FieldError, isHeld, text, type Values } from "../lib/values.js";
import { count } from "../lib/words.js";
import { DialogButton } from "../ui/dialog.js";
import { CheckField, Field, TextField } from "../ui/fields.js";
import { Form, FormContext } from "../ui/form.js";
import { importOptions, OptionFields, useLastOptions } from "./upload-options.js";

const FILE = "text";
// As base64, this fits in a request of 16 MiB with room for the rest.
const LARGEST_BYTES = 12_000_000;

export function UploadButton({ collection = "" }: { collection?: string }): VNode {
  return (
    <DialogButton wide label="Upload a file…" title="Upload records">
      <UploadForm collection={collection} />
    </DialogButton>
  );
}

function UploadForm({ collection }: { collection: string }): VNode {
  const picker = useRef<HTMLInputElement>(null);
  const lastOptions = useLastOptions();
  const nameIn = (values: Values): string =>
    values.collection === collection ? collection : (text(values, "collection") ?? "");
  return (
    <Form
      label="Import"
      initial={{ collection, ...lastOptions.of(collection) }}
      submit={async (values, client) => {
        const options = importOptions(values);
        const base64 = await readChosenFile(picker.current);
        const result = await client.importFile({ collection: nameIn(values), base64, options });
        if (!isHeld(result)) lastOptions.keep(nameIn(values), values);
        return result;
      }}
      done={({ added, changed, unchanged, deleted }) =>
        `Imported: ${count(added)} added, ${count(changed)} changed, ${count(unchanged)} unchanged${deleted > 0 ? `, ${count(deleted)} deleted` : ""}.`
      }
    >
      <Field
        name={FILE}
        label="File"
        choosable={false}
        hint="CSV, TSV, JSON, JSON Lines or .xlsx, also gzipped. All of it is imported, or none."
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
      <CheckField
        name="options.replace"
        label="Replace the whole collection"
        hint="Deletes the records that this file lacks. Snapshots keep theirs."
      />
      <FormContext.Consumer>
        {({ values }) => <OptionFields last={lastOptions.of(nameIn(values))} />}
      </FormContext.Consumer>
    </Form>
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
