// `duly apply`: checks the whole file, then saves what differs. The saves are several requests, so
// one that is cut short has done a part, and the same command again does the rest.
import pLimit from "p-limit";
import { kindsOf } from "../../actions/kinds.js";
import { invalid, isHeld, within } from "../../base/held.js";
import { grouped } from "../../base/limits.js";
import { warning } from "../../base/warning.js";
import type { Client, ScheduleInput } from "../../client/index.js";
import { inCommands, type RemoteHeld, type ServerCommand } from "../connect.js";
import { type PendingFlags, yesOrNo } from "../flags.js";
import {
  printFailure,
  printResult,
  printWarnings,
  progressLine,
  type ProgressLine,
} from "../output.js";
import { paint } from "../table.js";
import type { Difference } from "./differences.js";
import { type Section, SECTIONS } from "./format.js";
import { batches, inFile, type Plan, planApply, PRUNED } from "./plan.js";
import { collectionsOf } from "./plan-collections.js";
import { type DefinitionsFile, readDefinitions } from "./read.js";

interface ApplyFlags extends PendingFlags {
  dryRun?: true;
  prune?: string;
}

const NOUNS = {
  collections: "collection",
  groups: "group",
  filters: "filter",
  schedules: "schedule",
} as const;
const OUTCOMES = {
  added: { sign: "+", colour: "green" },
  changed: { sign: "~", colour: "yellow" },
  reopened: { sign: "+", colour: "green" },
  ended: { sign: "-", colour: "red" },
} as const;
const LONGEST_VALUE = 200;
const REQUESTS_AT_ONCE = 8;

const SECRETS_NOT_COMPARED = warning(
  "SECRETS_NOT_COMPARED",
  null,
  "A read-only token cannot read an action's secrets, so a change to one is not shown.",
);

type Outcome = keyof typeof OUTCOMES;

interface Change {
  kind: (typeof NOUNS)[Section];
  name: string;
  outcome: Outcome;
  differences: Difference[];
}

export const apply: ServerCommand<ApplyFlags> = async (client, flags, path) => {
  const cancelPending = yesOrNo(flags.cancelPending, flags.keepPending);
  if (cancelPending !== null && flags.prune === undefined) {
    return invalid("prune", "--cancel-pending and --keep-pending go with --prune.");
  }
  const file = await readDefinitions(path);
  if (isHeld(file)) return file;
  const isReadOnly = (await client.access()) !== "FULL";
  if (isReadOnly && !flags.dryRun)
    return printFailure("This token is read-only. Use the full one, or add --dry-run.");
  const progress = progressLine();
  const plan = await planApply(
    client,
    file,
    { prefix: flags.prune, cancelPending },
    progress,
  ).finally(progress.clear);
  if ("reason" in plan) return plan;
  const refusal = flags.dryRun
    ? null
    : await carryOut(client, file, plan, cancelPending, progress).finally(progress.clear);
  if (refusal) {
    // Not a Held, which would say that nothing was stored.
    return printFailure(
      `${inCommands(refusal.message)} Only a part of the file is applied. Mend this, and apply it again.`,
    );
  }

  if (isReadOnly && file.definitions.schedules.some(hasSecrets))
    plan.warnings.push(SECRETS_NOT_COMPARED);
  printWarnings(plan.warnings.map((each) => ({ ...each, message: inCommands(each.message) })));
  const changes = changesOf(plan);
  const counts = Object.fromEntries(
    Object.keys(OUTCOMES).map((outcome) => [
      outcome,
      changes.filter((each) => each.outcome === outcome).length,
    ]),
  );
  const total = SECTIONS.reduce((sum, section) => sum + file.definitions[section].length, 0);
  counts.unchanged = total - (changes.length - plan.end.length);
  printResult(
    { dryRun: flags.dryRun ?? false, ...counts, changes, warnings: plan.warnings },
    flags,
    () => {
      const parts = Object.entries(counts).filter(
        ([outcome, count]) => count > 0 || outcome === "unchanged",
      );
      const summary = parts.map(([outcome, count]) => `${grouped(count)} ${outcome}`).join(", ");
      return [
        ...changes.flatMap(linesOf),
        `${flags.dryRun ? "Dry run" : "Applied"}: ${summary}.`,
      ].join("\n");
    },
  );
};

/** Adds the filters' warnings to the plan's. A refusal here means that the server changed after the check. */
async function carryOut(
  client: Client,
  file: DefinitionsFile,
  plan: Plan,
  cancelPending: boolean | null,
  progress: ProgressLine,
): Promise<RemoteHeld | null> {
  const { groups, filters, schedules } = file.definitions;
  const edited = (section: Section): Set<number> =>
    new Set(plan.edits.filter((edit) => edit.section === section).map(({ index }) => index));
  const total = plan.edits.length + plan.reopen.length + plan.end.length;
  let done = 0;
  const advance = (steps: number): void =>
    progress.update(`Saving: ${grouped((done += steps))} of ${grouped(total)}`);

  async function saveCollections(shortened: boolean): Promise<RemoteHeld | null> {
    for (const [index, collection] of collectionsOf(file.definitions).entries()) {
      if (!edited("collections").has(index)) continue;
      if (plan.shortened.includes(collection.name) !== shortened) continue;
      const saved = await client.saveCollection(collection);
      if (isHeld(saved)) return file.locate(within(`collections.${index}`, saved));
      advance(1);
    }
    return null;
  }

  const refusal = await saveCollections(false);
  if (refusal) return refusal;
  for (const index of edited("groups")) {
    const saved = await client.saveGroup({ input: groups[index] as (typeof groups)[number] });
    if (isHeld(saved)) return file.locate(within(`groups.${index}`, saved));
    advance(1);
  }
  for (const index of edited("filters")) {
    const saved = await client.saveFilter({ input: filters[index] as (typeof filters)[number] });
    if (saved.__typename === "Held")
      return file.locate({ ...saved, field: `filters.${index}.${saved.field}` });
    plan.warnings.push(...saved.warnings.map((each) => within(`filters.${index}`, each)));
    advance(1);
  }
  const changed = edited("schedules");
  for (const batch of batches(
    schedules,
    plan.order.filter((index) => changed.has(index)),
  )) {
    const saved = await client.saveSchedules({ inputs: batch.inputs });
    if (saved.__typename === "Held") return file.locate(inFile(saved, batch));
    advance(batch.inputs.length);
  }
  const steps: (() => Promise<unknown>)[] = [
    ...plan.reopen.map((name) => () => client.resumeSchedule({ name, mode: "FUTURE_ONLY" })),
    ...plan.end.map((name) => () => client.endSchedule({ name, cancelPending, note: PRUNED })),
  ];
  const results = await pLimit(REQUESTS_AT_ONCE).map(steps, (step) =>
    step().finally(() => advance(1)),
  );
  // History is shortened last, when the schedules that needed it have been changed or ended.
  return results.find(isHeld) ?? saveCollections(true);
}

function hasSecrets({ action }: ScheduleInput): boolean {
  return kindsOf(action).some(({ kind }) => "secrets" in kind);
}

function changesOf({ edits, reopen, end }: Plan): Change[] {
  const unedited = new Set(reopen);
  const saved = edits.map(({ section, name, differences }): Change => {
    const isReopened = section === "schedules" && unedited.delete(name);
    const outcome = isReopened ? "reopened" : differences ? "changed" : "added";
    return { kind: NOUNS[section], name, outcome, differences: differences ?? [] };
  });
  const only =
    (outcome: Outcome) =>
    (name: string): Change => ({ kind: "schedule", name, outcome, differences: [] });
  return [...saved, ...[...unedited].map(only("reopened")), ...end.map(only("ended"))];
}

function linesOf({ kind, name, outcome, differences }: Change): string[] {
  const { sign, colour } = OUTCOMES[outcome];
  const remark = outcome === "reopened" || outcome === "ended" ? ` (${outcome})` : "";
  return [
    paint({ text: `${sign} ${kind} ${name}${remark}`, colour }),
    ...differences.map(({ field, ...values }) =>
      paint(
        `    ${field}: ${"after" in values ? `${shown(values.before)} -> ${shown(values.after)}` : "changed (not shown)"}`,
      ),
    ),
  ];
}

function shown(value: unknown): string {
  const json = value === null ? "none" : JSON.stringify(value);
  return json.length > LONGEST_VALUE ? `${json.slice(0, LONGEST_VALUE)}…` : json;
}
