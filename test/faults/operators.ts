import { setTimeout as sleep } from "node:timers/promises";
import type { History, Plan, Rhythm, Write } from "./evidence.js";
import { GROUP } from "./group-checker.js";
import type { Member } from "./member.js";
import { randomFrom, type Random } from "./random.js";

const RESULT = "{ __typename ... on Held { reason message } }";
const SAVE = `mutation ($input: ScheduleInput!) { result: saveSchedule(input: $input) ${RESULT} }`;
const SAVE_GROUP = `mutation ($input: GroupInput!) { result: saveGroup(input: $input) ${RESULT} }`;
const PAUSE = `mutation ($name: String!) { result: pauseSchedule(name: $name) ${RESULT} }`;
const RESUME = `mutation ($name: String!) { result: resumeSchedule(name: $name) ${RESULT} }`;
const PENDING = `query ($name: String!) {
  result: events(where: { schedule: $name, status: [PENDING] }) { nodes { id attempts { number } } }
}`;

const BATCH = 20;
/** This schedule skips no trigger, and all its events succeed in the end. */
const RELIABLE = 12;

/** A leader is in an earlier batch, so that it is created first, and in no group. */
function drawLeaders(random: Random, index: number): Partial<Plan> {
  if (index % BATCH === 1) return { after: [`schedule-${RELIABLE}`], overlap: "QUEUE" };
  const earlier = Array.from({ length: index - (index % BATCH) }, (_, each) => each);
  const leaders = earlier.filter((each) => each > 10 && each % 20 !== 0);
  const after = new Set([random.pick(leaders), random.pick(leaders)]);
  // An event that fails for its leader may be queued again later, and so leaves a queue's order.
  return { after: [...after].map((each) => `schedule-${each}`), overlap: "ALLOW" };
}

/** Pauses, resumes and edits schedules through any server, and writes down what it was told. */
export class Operators {
  readonly histories: History[];
  readonly answered = { pauses: 0, resumes: 0, edits: 0, conflicts: 0 };
  /** Requests that ended in an error, by its message. */
  readonly failed: Record<string, number> = {};
  /** Replies that no fault excuses. */
  readonly surprises: string[] = [];
  private readonly routing: Random;

  constructor(
    private readonly seed: string,
    private readonly members: Member[],
    private readonly receiverUrl: string,
    private readonly periods: number[],
    schedules: number,
  ) {
    this.routing = randomFrom(seed, "routing");
    const random = randomFrom(seed, "plans");
    this.histories = Array.from({ length: schedules }, (_, index) => {
      const plan: Plan =
        index % 20 === 0
          ? { name: `slow-${index}`, catchUp: "REPLAY", overlap: "ALLOW" }
          : {
              name: `schedule-${index}`,
              catchUp: random.pick(["REPLAY", "REPLAY", "FUTURE_ONLY", "LATEST"]),
              overlap: random.pick(["QUEUE", "QUEUE", "ALLOW", "SKIP"]),
              ...(index <= 10 && { group: GROUP.name }),
            };
      if (index > 10 && index % 3 === 2) plan.maxAttempts = 1;
      else if (index > 10 && index % 4 === 3) plan.deferred = true;
      if (index === RELIABLE) Object.assign(plan, { catchUp: "REPLAY", overlap: "QUEUE" });
      if (index > BATCH && index % 4 === 1) Object.assign(plan, drawLeaders(random, index));
      const running = { value: false, sentAt: 0, endedAt: 0, confirmed: true };
      return { plan, rhythms: [], paused: [running], sightings: [] };
    });
  }

  async createAll() {
    const random = randomFrom(this.seed, "rhythms");
    await this.ask(SAVE_GROUP, { input: GROUP });
    await this.forEach(async (history) => {
      const isSaved = await this.save(history, { seconds: random.pick(this.periods) });
      if (!isSaved) throw new Error(`A schedule was not created: ${this.surprises.join("; ")}`);
    });
  }

  /** Runs until `signal` aborts, and returns once every request has ended. */
  async meddle(signal: AbortSignal) {
    const random = randomFrom(this.seed, "operators");
    const visits: Promise<unknown>[] = [];
    while (!signal.aborted) {
      const history = random.pick(this.histories);
      visits.push(this.visit(history, randomFrom(this.seed, `visit ${visits.length}`)));
      await sleep(random.between(0, 300));
    }
    await Promise.all(visits);
  }

  /** Resumes every schedule and gives it an end, so that the ledger comes to rest. */
  async windDown() {
    const deadline = Date.now() + 120_000;
    await this.forEach(async (history) => {
      while (Date.now() < deadline) {
        await this.resume(history);
        if (await this.save(history, { seconds: this.periods[0], end: Date.now() + 3000 })) return;
        await sleep(200);
      }
      throw new Error(`${history.plan.name} could not be wound down.`);
    });
  }

  private async forEach(change: (history: History) => Promise<void>) {
    for (let first = 0; first < this.histories.length; first += BATCH) {
      await Promise.all(this.histories.slice(first, first + BATCH).map(change));
    }
  }

  private async visit(history: History, random: Random) {
    // Just as triggers come due is when a change is most likely to meet the planner.
    if (random.chance(0.5)) await sleep(1000 - (Date.now() % 1000) + random.between(-10, 60));
    const edit = () => this.save(history, { seconds: random.pick(this.periods) });
    const [pause, resume] = [() => this.pause(history), () => this.resume(history)];
    const race = (...actions: (() => Promise<unknown>)[]) =>
      Promise.all(actions.map((action) => action()));

    if (random.chance(0.25)) return race(edit, edit);
    await race(pause, ...random.pick([[], [], [pause], [edit], [resume]]));
    await sleep(random.between(0, this.periods.at(-1)! * 1500));
    await race(resume, ...random.pick([[], [resume], [resume, resume], [edit]]));
  }

  private save({ plan: { deferred, ...plan }, rhythms }: History, rhythm: Rhythm) {
    const end = rhythm.end ? new Date(rhythm.end).toISOString() : null;
    const input = {
      maxAttempts: 50,
      ...plan,
      cadence: { every: `${rhythm.seconds}s`, end },
      action: { webhook: { url: this.receiverUrl, deferred } },
      payload: { slow: plan.name.startsWith("slow") },
      retryDelay: "200ms",
    };
    return this.write("edits", rhythms, rhythm, SAVE, { input });
  }

  private resume({ plan, paused }: History) {
    return this.write("resumes", paused, false, RESUME, { name: plan.name });
  }

  private async pause({ plan: { name }, paused, sightings }: History) {
    if (!(await this.write("pauses", paused, true, PAUSE, { name }))) return;
    const pausedAt = Date.now();
    const seen = await this.ask(PENDING, { name });
    if (!seen) return;
    const pending = seen.nodes.map(({ id, attempts }) => ({ id, attempts: attempts.length }));
    sightings.push({ pausedAt, seenAt: Date.now(), pending });
  }

  /** True if the change is known to have been made. */
  private async write<Value>(
    kind: keyof Operators["answered"],
    writes: Write<Value>[],
    value: Value,
    operation: string,
    variables: object,
  ) {
    const sentAt = Date.now();
    const result = await this.ask(operation, variables);
    if (result?.__typename === "Held") {
      if (result.reason === "CONFLICT") this.answered.conflicts++;
      else this.surprises.push(result.message);
      return false;
    }
    if (result) this.answered[kind]++;
    writes.push({ value, sentAt, endedAt: Date.now(), confirmed: result !== null });
    return result !== null;
  }

  /** Null if the server died or had lost its database. */
  private async ask(operation: string, variables: object) {
    let running = this.members.filter(({ server }) => server);
    while (running.length === 0) {
      await sleep(50);
      running = this.members.filter(({ server }) => server);
    }
    const server = this.routing.pick(running).server!;
    const reply = await server.post(operation, variables).catch(() => null);
    if (reply && !reply.errors) return reply.data.result;
    if (reply?.errors.some(({ extensions }) => extensions?.code !== "UNAVAILABLE")) {
      this.surprises.push(`${JSON.stringify(reply.errors)}\n${server.output.stderr.slice(-1000)}`);
    }
    const why = reply?.errors[0].message ?? "The server died.";
    this.failed[why] = (this.failed[why] ?? 0) + 1;
    return null;
  }
}
