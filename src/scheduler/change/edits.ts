// How a change to a schedule reads in the record of changes.
import { differences, type Edit } from "../../access/changes.js";
import { splitSecrets } from "../../actions/access.js";
import { formatInstant } from "../../time/instant.js";
import type { Definition, Schedule } from "../model.js";

/** A definition, with its payload as JSON text. */
export interface Version {
  definition: Definition;
  payload: string;
}

/** Call it before a change to where a schedule stands. The function that it returns tells what changed. */
export function watch(schedule: Schedule): () => Edit | null {
  const before = standingOf(schedule);
  const { replayed, skipped } = schedule;
  return () => {
    const counts = Object.entries({
      replayed: schedule.replayed - replayed,
      skipped: schedule.skipped - skipped,
    }).filter(([, count]) => count > 0);
    const changed = differences(before, standingOf(schedule));
    if (!changed && counts.length === 0) return null;
    return { ...about(schedule), ...changed, counts: Object.fromEntries(counts) };
  };
}

/** For what was done to its events, which changes no field of its own. */
export function about({ name }: Pick<Schedule, "name">): Edit {
  return { kind: "SCHEDULE", subject: name, before: {}, after: {} };
}

export function editOfSave(name: string, from: Version | null, to: Version | null): Edit {
  const [before, after] = [from && describe(from), to && describe(to)];
  const edit = about({ name });
  if (!before || !after)
    return { ...edit, before: before && before.fields, after: after && after.fields };
  const changed = differences(before.fields, after.fields) ?? edit;
  const secrets = Object.entries(after.secrets).filter(
    ([path, text]) => text !== before.secrets[path],
  );
  if (secrets.length === 0) return { ...edit, ...changed };
  return {
    ...edit,
    before: changed.before,
    after: { ...changed.after, secretsChanged: secrets.map(([path]) => path) },
    // A URL may have been recorded in the open before it was marked as secret.
    erase: secrets.flatMap(([path, text]) => (path.endsWith(".url") ? text : [])),
  };
}

/** In the shape of the API's input, without what is null. */
function describe({ definition, payload }: Version): {
  fields: object;
  secrets: Record<string, string>;
} {
  const { cadence, action, report, since } = definition;
  const { shown, secrets } = splitSecrets(action);
  const fields = withoutNulls({
    ...definition,
    cadence: withoutNulls({
      ...cadence,
      once: instant(cadence.once),
      start: instant(cadence.start),
      end: instant(cadence.end),
    }),
    since: instant(since),
    coverFrom: instant(definition.coverFrom),
    action: shown,
    report: null,
    tenantPrefix: null,
    ...report,
    payload: JSON.parse(payload) as unknown,
  });
  return { fields, secrets };
}

function standingOf({ state, note, resumesAt, endedAt }: Schedule): object {
  return { state, note, resumesAt: instant(resumesAt), endedAt: instant(endedAt) };
}

function instant(time: number | null): string | null {
  return time === null ? null : formatInstant(time);
}

function withoutNulls(fields: Record<string, unknown>): object {
  const kept: Record<string, unknown> = {};
  for (const name in fields) if (fields[name] !== null) kept[name] = fields[name];
  return kept;
}
