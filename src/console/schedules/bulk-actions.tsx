// Pausing, resuming and rewinding every schedule whose name starts with a prefix.
import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import type { CatchUpMode, Client, Held } from "../../client/index.js";
import { UnderPrefixDocument } from "../generated/graphql.js";
import { type Loaded, useQuery } from "../lib/use-query.js";
import { FieldError, flag, text, type Values } from "../lib/values.js";
import { count, plural, RESUME_MODES } from "../lib/words.js";
import { DialogButton } from "../ui/dialog.js";
import { RadioField, SelectField, TextField } from "../ui/fields.js";
import { Form, FormContext } from "../ui/form.js";
import { Await } from "../ui/page.js";
import { PauseUntilField } from "./schedule-actions.js";

const NAMES_SHOWN = 10;

interface Changes {
  changed: number;
  warnings: Pick<Held, "field" | "message" | "choices">[];
}

/** The API's `held` is a list of names here. As a warning, it keeps the dialog open to be read. */
function changesOf(result: Awaited<ReturnType<Client["pauseSchedules"]>>): Changes | Held {
  if (result.__typename === "Held") return { ...result, held: true };
  const { changed, held } = result;
  if (held.length === 0) return { changed, warnings: [] };
  const names = held.slice(0, NAMES_SHOWN).map((name) => JSON.stringify(name));
  const more = held.length > names.length ? ` and ${count(held.length - names.length)} more` : "";
  const message = `Left as they are, since each needs a decision: ${names.join(", ")}${more}.`;
  return { changed, warnings: [{ field: null, message, choices: [] }] };
}

function selection(values: Values): { prefix: string; note: string } {
  const note = text(values, "note");
  if (!note) throw new FieldError("note", "Give a note. It is how these are found to be resumed.");
  return { prefix: text(values, "prefix") ?? "", note };
}

function PrefixField(): VNode {
  return <TextField name="prefix" label="Name starts with" hint="Leave it empty for all." />;
}

function useUnderPrefix(state: "ACTIVE" | "PAUSED"): Loaded<{ total: number; notes: string[] }> {
  const variables = { state, prefix: text(useContext(FormContext).values, "prefix") };
  return useQuery(
    async (client) => {
      const { totalCount, nodes } = (await client.request(UnderPrefixDocument, variables))
        .schedules;
      return { total: totalCount, notes: [...new Set(nodes.flatMap(({ note }) => note ?? []))] };
    },
    variables,
    "typed",
  );
}

export function PauseAll({ prefix }: { prefix: string }): VNode {
  return (
    <DialogButton label="Pause all…" title="Pause schedules">
      <Form
        label="Pause all"
        initial={{ prefix }}
        submit={async (values, client) =>
          changesOf(
            await client.pauseSchedules({ ...selection(values), until: text(values, "until") }),
          )
        }
        done={({ changed }) => `Paused ${plural(changed, "schedule")}.`}
      >
        <PrefixField />
        <ActiveCount />
        <TextField name="note" label="Note" hint="Why. “Resume all” finds them by it." />
        <PauseUntilField />
      </Form>
    </DialogButton>
  );
}

function ActiveCount(): VNode {
  return (
    <Await query={useUnderPrefix("ACTIVE")}>
      {({ total }) => (
        <p aria-live="polite">
          This pauses <strong>{plural(total, "active schedule")}</strong>, whatever else the list is
          narrowed by.
        </p>
      )}
    </Await>
  );
}

export function ResumeAll({ prefix }: { prefix: string }): VNode {
  return (
    <DialogButton label="Resume all…" title="Resume schedules">
      <Form
        label="Resume all"
        initial={{ prefix }}
        submit={async (values, client) => {
          const mode = text<CatchUpMode>(values, "mode");
          const result = await client.resumeSchedules({ ...selection(values), mode });
          if (result.__typename === "BulkChanges" && result.changed + result.held.length === 0)
            throw new FieldError("note", "None of these schedules is paused with this note.");
          return changesOf(result);
        }}
        done={({ changed }) => `Resumed ${plural(changed, "schedule")}.`}
      >
        <PrefixField />
        <PauseNoteField />
        <SelectField
          name="mode"
          label="Missed triggers"
          blank="By each schedule’s own mode"
          options={RESUME_MODES}
        />
      </Form>
    </DialogButton>
  );
}

function PauseNoteField(): VNode {
  const paused = useUnderPrefix("PAUSED").data;
  return (
    <TextField
      name="note"
      label="Note"
      suggestions={paused?.notes}
      hint={`${paused ? `${count(paused.total)} paused. ` : ""}Only those that were paused with this same note resume.`}
    />
  );
}

export function Rewind(): VNode {
  return (
    <DialogButton label="Rewind…" title="Rewind schedules">
      <Form
        danger
        label="Rewind"
        submit={async (values, client) =>
          changesOf(
            await client.rewindSchedules({
              prefix: text(values, "prefix") ?? "",
              discardEvents: flag(values, "discardEvents"),
            }),
          )
        }
        done={({ changed }) => `Rewound ${plural(changed, "schedule")}.`}
      >
        <p>
          This takes back to now each schedule that a wrong clock has moved into the future. Check
          first that the server’s clock is right.
        </p>
        <PrefixField />
        <RadioField
          name="discardEvents"
          label="Events of future triggers"
          options={{ false: "Keep them", true: "Remove them" }}
          hint="If they are kept, their triggers do not fire again."
        />
      </Form>
    </DialogButton>
  );
}
