// Pausing, resuming and rewinding every schedule whose name starts with a prefix.
import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { AFTER_PAUSE_OF_MANY } from "../../base/words.js";
import type { CatchUpMode, Client, Held } from "../../client/index.js";
import { PauseNotesDocument, type PauseNotesQuery } from "../generated/graphql.js";
import { useQuery } from "../lib/use-query.js";
import { FieldError, flag, text, type Values } from "../lib/values.js";
import { count, plural, RESUME_MODES } from "../lib/words.js";
import { DialogButton } from "../ui/dialog.js";
import { InstantField, RadioField, SelectField, TextField } from "../ui/fields.js";
import { Form, FormContext } from "../ui/form.js";
import { Await } from "../ui/page.js";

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

function usePrefix(): string | undefined {
  return text(useContext(FormContext).values, "prefix");
}

/** The note of every paused schedule under the prefix, from all pages. */
async function pauseNotes(client: Client, prefix: string | undefined): Promise<(string | null)[]> {
  const notes = [];
  let after: string | null = null;
  do {
    const { schedules }: PauseNotesQuery = await client.request(PauseNotesDocument, {
      prefix,
      after,
    });
    notes.push(...schedules.nodes.map(({ note }) => note));
    after = schedules.pageInfo.hasNextPage ? schedules.pageInfo.endCursor : null;
  } while (after !== null);
  return notes;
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
        <InstantField name="until" label="Until" hint={`Optional. ${AFTER_PAUSE_OF_MANY}`} />
      </Form>
    </DialogButton>
  );
}

function ActiveCount(): VNode {
  const variables = { state: "ACTIVE", prefix: usePrefix(), first: 1 } as const;
  const query = useQuery((client) => client.schedules(variables), variables, "typed");
  return (
    <Await query={query}>
      {({ totalCount }) => (
        <p aria-live="polite">
          This pauses <strong>{plural(totalCount, "active schedule")}</strong>, whatever else the
          list is narrowed by, and any ended one whose events are unfinished.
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
  const prefix = usePrefix();
  const notes = useQuery((client) => pauseNotes(client, prefix), [prefix], "typed").data;
  return (
    <TextField
      name="note"
      label="Note"
      suggestions={[...new Set(notes)].filter((note) => note !== null)}
      hint={`${notes ? `${count(notes.length)} paused. ` : ""}Only those that were paused with this same note resume.`}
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
