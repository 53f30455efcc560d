// Checks a file's collections against the server, and that every report still has the history and
// the measure that it needs once the file is applied.
import { type Held, notFound, quote, within } from "../../base/held.js";
import { checkName, LIMITS } from "../../base/limits.js";
import type { Client, Filter } from "../../client/index.js";
import { checkMeasure, historyIsNeeded, noHistoryToAnchor } from "../../filters/definition.js";
import { checkKeepHistory, isShorter } from "../../records/history.js";
import { collect } from "../connect.js";
import type { Definitions } from "./format.js";

export interface Collection {
  name: string;
  keepHistory: string | null;
}

export async function storedCollections(client: Client): Promise<Collection[]> {
  const stored = await collect(client.iterate.collections({ first: LIMITS.page }));
  return stored.map(({ name, keepHistory }) => ({ name, keepHistory }));
}

export async function storedFilters(client: Client): Promise<Filter["definition"][]> {
  const stored = await collect(client.iterate.filters({ first: LIMITS.page }));
  return stored.map(({ definition }) => definition);
}

/** Whether saving the collection would end its history, or shorten it. */
export function losesHistory(wanted: Collection, stored: readonly Collection[]): boolean {
  const before = stored.find(({ name }) => name === wanted.name);
  return isShorter(wanted.keepHistory, before?.keepHistory ?? null);
}

export function collectionsOf({ collections }: Definitions): Collection[] {
  return collections.map(({ name, keepHistory = null }) => ({ name, keepHistory }));
}

/** `ending` are the schedules that `--prune` will end. */
export async function checkCollections(
  client: Client,
  definitions: Definitions,
  stored: readonly Collection[],
  ending: readonly string[],
): Promise<Held | null> {
  const wanted = collectionsOf(definitions);
  for (const [index, { name, keepHistory }] of wanted.entries()) {
    const flaw =
      checkName("name", name) ?? (keepHistory === null ? null : checkKeepHistory(keepHistory));
    if (flaw) return within(`collections.${index}`, flaw);
  }
  const history = new Map([...stored, ...wanted].map((each) => [each.name, each.keepHistory]));
  for (const [index, { collection }] of definitions.filters.entries()) {
    if (history.has(collection)) continue;
    const message = `There is no collection called ${quote(collection)}. Import its records first, or list it under collections.`;
    return notFound(`filters.${index}.collection`, message);
  }

  const shortened = wanted.filter((each) => losesHistory(each, stored)).map(({ name }) => name);
  const filters = [
    ...(wanted.length === 0 ? [] : await storedFilters(client)),
    ...definitions.filters,
  ];
  const byName = new Map(filters.map((each) => [each.name, each]));
  for (const [index, { snapshotFilter, sendIf }] of definitions.schedules.entries()) {
    const filter = byName.get(snapshotFilter ?? "");
    const unfit = filter && checkMeasure(filter, sendIf?.measure);
    if (unfit) return within(`schedules.${index}`, unfit);
  }
  for (const [filter, { collection }] of byName) {
    const inFile = definitions.schedules.findIndex(
      ({ snapshotFilter, dataAnchor }) => snapshotFilter === filter && dataAnchor === "SCHEDULED",
    );
    if (shortened.includes(collection)) {
      const schedule =
        definitions.schedules[inFile]?.name ??
        (await anchoredOnServer(client, filter, definitions, ending));
      const field = `collections.${wanted.findIndex(({ name }) => name === collection)}.keepHistory`;
      if (schedule !== undefined) return historyIsNeeded(field, collection, schedule);
    } else if (inFile >= 0 && history.get(collection) === null) {
      return within(`schedules.${inFile}`, noHistoryToAnchor({ collection }));
    }
  }
  return null;
}

/** A schedule that needs the filter's history, and that applying the file leaves as it is. */
async function anchoredOnServer(
  client: Client,
  snapshotFilter: string,
  { schedules }: Definitions,
  ending: readonly string[],
): Promise<string | undefined> {
  const changing = new Set([...schedules.map(({ name }) => name), ...ending]);
  const stored = await collect(client.iterate.schedules({ snapshotFilter, first: LIMITS.page }));
  return stored.find(
    ({ name, state, definition }) =>
      definition.dataAnchor === "SCHEDULED" && state !== "ENDED" && !changing.has(name),
  )?.name;
}
