import { comeToRest, readAccount } from "./account.js";
import { checkAfter } from "./after-checker.js";
import { check } from "./checker.js";
import type { Evidence } from "./evidence.js";
import { checkGroup } from "./group-checker.js";
import type { Member } from "./member.js";
import { Operators } from "./operators.js";
import type { Producer } from "./producer.js";
import { startReceiver } from "./receiver.js";

export interface Trial {
  seed: string;
  members: Member[];
  schedules: number;
  /** The cadences to choose from, in seconds, shortest first. */
  periods: number[];
  /** How long the receiver keeps some attempts open. */
  lingerMs: number;
  /** Only on PostgreSQL. */
  producer?: Producer;
  /** Does the damage, and returns with everything running again. */
  disturb(): Promise<void>;
}

/** Runs schedules under faults and racing operators, lets them finish, and checks the outcome. */
export async function runTrial(trial: Trial) {
  const { seed, members, schedules, periods, lingerMs, producer, disturb } = trial;
  const receiver = await startReceiver(seed, lingerMs, members);
  const operators = new Operators(seed, members, receiver.url, periods, schedules);
  const calm = new AbortController();
  try {
    await Promise.all(members.map((member) => member.start()));
    await operators.createAll();
    await producer?.start(receiver.url);
    await Promise.all([
      operators.meddle(calm.signal),
      producer?.produce(calm.signal),
      disturb().finally(() => calm.abort()),
    ]);
    await Promise.all([operators.windDown(), producer?.windDown()]);

    const reader = members[0].server!;
    await comeToRest(reader, 90_000);
    const freezes = members.flatMap((member) => member.freezes);
    const evidence: Evidence[] = [];
    for (const history of operators.histories) {
      const { name } = history.plan;
      const account = await readAccount(reader, name);
      const deliveries = receiver.deliveries.filter(({ schedule }) => schedule === name);
      evidence.push({ ...history, ...account, deliveries, freezes });
    }

    const violations = [
      ...evidence.flatMap(check),
      ...checkGroup(evidence),
      ...((await producer?.check(receiver.deliveries)) ?? []),
      ...checkAfter(evidence),
      ...operators.surprises.map((detail) => ({ rule: "unexpected reply", detail })),
      ...members.flatMap(({ crashes }) => crashes.map((detail) => ({ rule: "crash", detail }))),
    ];
    const requests = { ...operators.answered, failed: operators.failed };
    return { violations, evidence, requests, work: countWork(evidence) };
  } finally {
    await Promise.all(members.map((member) => member.kill()));
    await producer?.close();
    receiver.close();
  }
}

function countWork(evidence: Evidence[]) {
  const triggers = evidence.flatMap((each) => each.triggers);
  const events = evidence.flatMap((each) => each.events);
  const deliveries = evidence.flatMap((each) => each.deliveries);
  const attempts = events.flatMap((event) => event.attempts);
  const accepted = deliveries.filter(({ status }) => status < 300);
  const followed = evidence.filter(({ plan }) => plan.after).flatMap((each) => each.events);
  const withOutcome = (wanted: string) => triggers.filter(({ outcome }) => outcome === wanted);
  return {
    triggers: triggers.length,
    onTime: withOutcome("ON_TIME").length,
    replayed: withOutcome("REPLAYED").length,
    skipped: withOutcome("SKIPPED").length,
    events: events.length,
    attempts: attempts.length,
    groupEvents: evidence.filter(({ plan }) => plan.group).flatMap((each) => each.events).length,
    eventsAfterOthers: followed.filter((event) => event.attempts.length > 0).length,
    failedForOthers: followed.filter((event) => event.attempts.length === 0).length,
    attemptsLost: attempts.filter(({ httpStatus }) => httpStatus === null).length,
    deferred: deliveries.filter(({ status }) => status === 202).length,
    failedHalfDone: attempts.filter(({ error }) => error?.includes("may be half done")).length,
    stoppedWhenCutOff: attempts.filter(({ error }) => error?.includes("lost its database")).length,
    deliveries: deliveries.length,
    acceptedAgain: accepted.length - new Set(accepted.map(({ id }) => id)).size,
  };
}
