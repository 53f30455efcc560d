// Finds what applying a file would change, and whatever would hold it, without changing anything.
// The server judges the schedules. The other lists are checked here, by the server's own rules.
import { coerceInputValue } from "graphql";
import { type Held, isHeld, missing, quote, within } from "../../base/held.js";
import { grouped, LIMITS } from "../../base/limits.js";
import type { Warning } from "../../base/warning.js";
import { ScheduleNamesDocument } from "../../client/generated/graphql.js";
import { type Client, paginate, type ScheduleInput } from "../../client/index.js";
import { defineFilter, type FilterInput } from "../../filters/definition.js";
import { circleHeld, leadersFirst, leadersOf } from "../../scheduler/decide/leaders.js";
import { defineGroup } from "../../scheduler/decide/group.js";
import { collect, type RemoteHeld } from "../connect.js";
import type { ProgressLine } from "../output.js";
import { type Difference, differences } from "./differences.js";
import type { Section } from "./format.js";
import { inputTypeOf } from "./inputs.js";
import {
  checkCollections,
  collectionsOf,
  losesHistory,
  storedCollections,
  storedFilters,
} from "./plan-collections.js";
import type { DefinitionsFile } from "./read.js";

/** The note by which a later apply knows a schedule that it may reopen. */
export const PRUNED = "Ended by duly apply --prune.";
/** Half of what a request may hold, at up to three bytes for a character. */
const BATCH_CHARACTERS = LIMITS.bodyBytes / 6;

export interface Edit {
  section: Section;
  /** In the file's list. */
  index: number;
  name: string;
  /** Null for one that is new. */
  differences: Difference[] | null;
}

export interface Plan {
  edits: Edit[];
  /** The indexes of the file's schedules, in the order in which to save them. */
  order: number[];
  /** The collections that will keep less history than now. */
  shortened: string[];
  reopen: string[];
  end: string[];
  warnings: Warning[];
}

export interface Pruning {
  prefix: string | undefined;
  cancelPending: boolean | null;
}

export async function planApply(
  client: Client,
  file: DefinitionsFile,
  pruning: Pruning,
  progress: ProgressLine,
): Promise<Plan | RemoteHeld> {
  const { definitions } = file;
  const groups = await planGroups(client, file);
  if (isHeld(groups)) return file.locate(groups);
  const filters = await planFilters(client, file);
  if (isHeld(filters)) return file.locate(filters);
  const end = await planPruning(client, file, pruning);
  if (isHeld(end)) return end;
  const namesCollections = definitions.collections.length + definitions.filters.length > 0;
  const stored = namesCollections ? await storedCollections(client) : [];
  const unfit = await checkCollections(client, definitions, stored, end);
  if (unfit) return file.locate(unfit);
  const schedules = await planSchedules(client, file, progress);
  if ("reason" in schedules) return file.locate(schedules);
  const wanted = collectionsOf(definitions);
  const collections = wanted.map((each, index) =>
    editOf(
      file,
      "collections",
      index,
      stored.find(({ name }) => name === each.name),
      each,
    ),
  );
  return {
    ...schedules,
    edits: [...collections.filter(differs), ...groups, ...filters, ...schedules.edits],
    shortened: wanted.filter((each) => losesHistory(each, stored)).map(({ name }) => name),
    end,
  };
}

function editOf(
  file: DefinitionsFile,
  section: Section,
  index: number,
  before: object | null | undefined,
  after: { name: string },
): Edit {
  const isHidden = (field: string): boolean => file.usesVariable(`${section}.${index}.${field}`);
  const found = before && differences({ ...before }, after, inputTypeOf(section), isHidden);
  return { section, index, name: after.name, differences: found ?? null };
}

function differs(edit: Edit): boolean {
  return edit.differences?.length !== 0;
}

async function planGroups(client: Client, file: DefinitionsFile): Promise<Edit[] | Held> {
  const { groups } = file.definitions;
  const stored = groups.length === 0 ? [] : await storedGroups(client);
  const byName = new Map(stored.map((group) => [group.name, group]));
  const edits: Edit[] = [];
  for (const [index, input] of groups.entries()) {
    const group = defineGroup(input);
    if (isHeld(group)) return within(`groups.${index}`, group);
    edits.push(editOf(file, "groups", index, byName.get(group.name), group));
  }
  return edits.filter(differs);
}

export function storedGroups(client: Client): Promise<{ name: string }[]> {
  return collect(paginate((after) => client.groups({ after, first: LIMITS.page })));
}

async function planFilters(client: Client, file: DefinitionsFile): Promise<Edit[] | Held> {
  const { filters } = file.definitions;
  if (filters.length === 0) return [];
  const byName = new Map((await storedFilters(client)).map((filter) => [filter.name, filter]));
  const edits: Edit[] = [];
  for (const [index, input] of filters.entries()) {
    const filter = defineFilter(coerceInputValue(input, inputTypeOf("filters")) as FilterInput);
    if (isHeld(filter)) return within(`filters.${index}`, filter);
    // GraphQL's inputs have no prototype, which the comparison would notice.
    const sent = JSON.parse(JSON.stringify(filter)) as typeof filter;
    edits.push(editOf(file, "filters", index, byName.get(filter.name), sent));
  }
  return edits.filter(differs);
}

async function planSchedules(
  client: Client,
  file: DefinitionsFile,
  progress: ProgressLine,
): Promise<Omit<Plan, "end" | "shortened"> | RemoteHeld> {
  const { collections, groups, filters, schedules } = file.definitions;
  // A stored filter counts as saved by the file if the file gives its collection a history.
  const stored = collections.length === 0 ? [] : await storedFilters(client);
  const gainingHistory = stored.filter(({ collection }) =>
    collections.some(({ name, keepHistory }) => name === collection && keepHistory),
  );
  const assuming = {
    groups: groups.map(({ name }) => name),
    filters: [...filters, ...gainingHistory].map(({ name }) => name),
  };
  const plan: Omit<Plan, "end" | "shortened"> = { edits: [], order: [], reopen: [], warnings: [] };
  const indexOf = new Map(schedules.map(({ name }, index) => [name, index]));
  // GraphQL reads one name as a list of it.
  const graph = new Map(schedules.map((input) => [input.name, [leadersOf(input)].flat()]));
  const { order, circle } = leadersFirst(graph, [...graph.keys()]);
  if (circle) return within(`schedules.${indexOf.get(circle[0] ?? "")}`, circleHeld(circle));
  // A long file takes several requests, and `after` may name only what is saved already.
  plan.order = order.flatMap((name) => indexOf.get(name) ?? []);
  for (const batch of batches(schedules, [...schedules.keys()])) {
    progress.update(`Checking: ${grouped(batch.indexes[0] ?? 0)} of ${grouped(schedules.length)}`);
    const named = new Set(batch.inputs.flatMap(({ name }) => graph.get(name) ?? []));
    const leaders = [...named].filter((name) => graph.has(name));
    const checked = await client.checkSchedules({
      inputs: batch.inputs,
      schedules: leaders,
      ...assuming,
    });
    if (checked.__typename === "Held") return inFile(checked, batch);
    for (const { before, after } of checked.edits) {
      plan.edits.push(editOf(file, "schedules", indexOf.get(after.name) as number, before, after));
    }
    const reopen = checked.ended.filter(({ note }) => note === PRUNED).map(({ name }) => name);
    plan.reopen.push(...reopen);
    const reopened = new Set(reopen.map((name) => `schedules.${indexOf.get(name)}`));
    const warnings = checked.warnings.map((each) => inFile(each, batch));
    plan.warnings.push(
      ...warnings.filter(({ code, field }) => code !== "STILL_ENDED" || !reopened.has(field ?? "")),
    );
  }
  return plan;
}

async function planPruning(
  client: Client,
  { definitions, sections }: DefinitionsFile,
  { prefix, cancelPending }: Pruning,
): Promise<string[] | Held> {
  if (prefix === undefined) return [];
  if (!sections.includes("schedules")) {
    const message =
      "The file has no list of schedules, so --prune would end them all. If that is meant, write `schedules: []`.";
    return missing("schedules", message);
  }
  const kept = new Set(definitions.schedules.map(({ name }) => name));
  const stored = await collect(
    paginate(
      async (after) => (await client.request(ScheduleNamesDocument, { prefix, after })).schedules,
    ),
  );
  const names = stored
    .filter(({ name, state }) => state !== "ENDED" && !kept.has(name))
    .map(({ name }) => name);
  for (const schedule of cancelPending === null ? names : []) {
    const { totalCount } = await client.events({
      where: { schedule, status: ["PENDING"] },
      first: 1,
    });
    if (totalCount === 0) continue;
    return missing(
      "cancelPending",
      `--prune would end ${quote(schedule)}, which has pending events.`,
    );
  }
  return names;
}

export interface Batch {
  inputs: ScheduleInput[];
  /** Of each input, in the file's list. */
  indexes: number[];
}

/** Each is within the limits of one request. */
export function batches(schedules: readonly ScheduleInput[], indexes: readonly number[]): Batch[] {
  const all: Batch[] = [];
  let characters = 0;
  for (const index of indexes) {
    const input = schedules[index] as ScheduleInput;
    const size = JSON.stringify(input).length;
    let batch = all.at(-1);
    if (
      !batch ||
      batch.inputs.length === LIMITS.schedulesPerSave ||
      characters + size > BATCH_CHARACTERS
    ) {
      all.push((batch = { inputs: [], indexes: [] }));
      characters = 0;
    }
    batch.inputs.push(input);
    batch.indexes.push(index);
    characters += size;
  }
  return all;
}

/** A Held or warning about a request's `inputs.3`, as one about the file's `schedules.1003`. */
export function inFile<Note extends { field: string | null }>(
  note: Note,
  { indexes }: Batch,
): Note {
  const field = note.field?.replace(
    /^inputs\.(\d+)/,
    (_, at) => `schedules.${indexes[Number(at)]}`,
  );
  return { ...note, field: field ?? null };
}
