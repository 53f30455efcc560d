import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { FieldError, isHeld, text, type Values } from "../lib/values.js";
import { count } from "../lib/words.js";
import { DialogButton } from "../ui/dialog.js";
import { CheckField, Field, TextField } from "../ui/fields.js";
import { Form, FormContext } from "../ui/form.js";
import { uploadWith, useUploadMemory } from "./upload-memory.js";
import { importOptions, OptionFields, optionsText } from "./upload-options.js";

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
  const memory = useUploadMemory();
  const reusedText = useRef("");
  const nameIn = (values: Values): string =>
    values.collection === collection ? collection : (text(values, "collection") ?? "");
  return (
    <Form
      label="Import"
      initial={{ collection }}
      submit={async (values, client) => {
        const name = nameIn(values);
        const base64 = await readChosenFile(picker.current);
        const { result, reused, remembered } = await uploadWith(
          values,
          memory.of(name),
          (options) =>
            client.importFile({ collection: name, base64, options: importOptions(options) }),
        );
        if (!isHeld(result)) memory.keep(name, remembered);
        reusedText.current = optionsText(reused) && ` As last time: ${optionsText(reused)}.`;
        return result;
      }}
      done={({ added, changed, unchanged, deleted }) =>
        `Imported: ${count(added)} added, ${count(changed)} changed, ${count(unchanged)} unchanged${deleted > 0 ? `, ${count(deleted)} deleted` : ""}.${reusedText.current}`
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
      <div class="fields">
        <TextField
          name="options.replaceFrom"
          label="Or replace from"
          hint="A date such as 2026-03-09."
        />
        <TextField
          name="options.replaceTo"
          label="Through"
          hint="Deletes the records of those days that this file lacks."
        />
      </div>
      <FormContext.Consumer>
        {({ values }) => {
          const last = optionsText(memory.of(nameIn(values)));
          return (
            last && (
              <p class="hint row">
                Where this file needs them, the last upload's options are used: {last}.
                <button type="button" onClick={() => memory.keep(nameIn(values), {})}>
                  Forget them
                </button>
              </p>
            )
          );
        }}
      </FormContext.Consumer>
      <OptionFields />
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
