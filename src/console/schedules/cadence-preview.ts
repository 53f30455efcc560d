// What the editor shows beside a cadence while it is typed.
import type { CadenceInput, CatchUpMode, Client, Schedule } from "../../client/index.js";

type Preview = Awaited<ReturnType<Client["previewCadence"]>>;

/** How a message about one of several inputs begins. */
const WHICH_INPUT = /^In "(?:\\.|[^"\\])*": /;

/** For an edit it tries the save, since the periods that are decided change what fires next. */
export async function previewOf(
  client: Client,
  cadence: CadenceInput,
  saved: Schedule["definition"] | null,
  catchUp: CatchUpMode | undefined,
): Promise<Preview> {
  const preview = await client.previewCadence({ cadence });
  if (!saved || preview.__typename === "Held") return preview;
  const input = { ...saved, cadence, catchUp: catchUp ?? saved.catchUp };
  const checked = await client.checkSchedules({ inputs: [input] });
  const aboutCadence = <Note extends { field: string | null; message: string }>(
    notes: Note[],
  ): Note[] =>
    notes
      .filter(({ field }) => field === "inputs.0.cadence")
      .map((note) => ({
        ...note,
        field: "cadence",
        message: note.message.replace(WHICH_INPUT, ""),
      }));
  if (checked.__typename === "Held") return aboutCadence([checked])[0] ?? preview;
  return {
    ...preview,
    times: checked.edits[0]?.upcoming ?? preview.times,
    warnings: [...preview.warnings, ...aboutCadence(checked.warnings)],
  };
}
