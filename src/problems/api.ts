// What needs a person, and why an event waits. rule.ts judges a schedule from facts.ts. A question
// about one schedule is judged on the spot. The list reads what review.ts stored, so that its cost
// does not grow with the schedules, and watch.ts keeps that up to date.
import { authorOf, type Caller, narrow, TRUSTED } from "../access/caller.js";
import type { Notifier } from "../alerts/notifier.js";
import type { Held } from "../base/held.js";
import type { PageRequest } from "../base/page.js";
import { unlessSlower } from "../base/timeout.js";
import type { Environment } from "../scheduler/environment.js";
import { isTroubled, type Schedule } from "../scheduler/model.js";
import type { Chore } from "../scheduler/run/maintenance.js";
import { findSchedules } from "../scheduler/store/schedules.js";
import type { EventSummary } from "../scheduler/tables.js";
import { CANNOT_WRITE, DatabaseWatch } from "./database.js";
import { dismissProblems } from "./dismiss.js";
import { type Facts, readFacts } from "./facts.js";
import * as rule from "./rule.js";
import { countByCode, countUnhealthy, listProblems, type ProblemCursor } from "./store.js";
import { type Queue, readQueues, waitingFor } from "./waiting.js";
import { Watch } from "./watch.js";

/** A read does not wait longer than this for a review that another transaction holds up. */
const CATCH_UP_MS = 2000;

const PROBLEM_CODES = [...rule.SCHEDULE_CODES, "DATABASE"] as const;

export interface Problem {
  code: (typeof PROBLEM_CODES)[number];
  /** Null for DATABASE. */
  schedule_id: number | null;
  message: string;
  since: number;
}

export interface Standing extends rule.HealthReport {
  /** Oldest first. */
  problems: Problem[];
}

/** The problems under a prefix, oldest first. */
export interface ProblemList {
  page(request: PageRequest<ProblemCursor>): Promise<Problem[]>;
  /** A code that is absent is unknown, as all others are beside DATABASE. */
  countByCode(): Promise<Map<Problem["code"], number>>;
}

export class Problems {
  /** For the maintenance loop. `review` is cheap enough to run at each stop of a manual clock. */
  readonly chores: Record<"sweep" | "review", Chore>;
  private readonly database: DatabaseWatch;
  private readonly watch: Watch;

  constructor(
    private readonly environment: Environment,
    notifier: Notifier,
  ) {
    const watch = (this.watch = new Watch(environment));
    this.chores = { sweep: () => watch.sweep(), review: () => watch.reviewDue() };
    this.database = new DatabaseWatch(environment, notifier);
  }

  start(): void {
    this.database.start();
  }

  close(): Promise<void> {
    return this.database.close();
  }

  /** For the metrics. Beside DATABASE, nothing else is known. */
  async counts(): Promise<{
    byCode: Map<Problem["code"], number>;
    unhealthy: Record<string, number> | null;
  }> {
    const byCode = await (await this.list(TRUSTED)).countByCode();
    const unhealthy = byCode.get("DATABASE")
      ? null
      : await countUnhealthy(this.environment.db.read);
    return { byCode, unhealthy };
  }

  async list(caller: Caller, asked: string | null = null): Promise<ProblemList> {
    const since = await this.database.downSince();
    if (since !== null) {
      const problem = {
        code: "DATABASE",
        schedule_id: null,
        message: CANNOT_WRITE,
        since,
      } as const;
      return {
        page: ({ after }) => Promise.resolve(after ? [] : [problem]),
        countByCode: () => Promise.resolve(new Map([["DATABASE", 1]])),
      };
    }
    await this.catchUp();
    const { db } = this.environment;
    const prefix = narrow(caller, asked);
    return {
      page: (request) => listProblems(db.read, prefix, request),
      async countByCode() {
        const counts = await countByCode(db.read, prefix);
        return new Map(PROBLEM_CODES.map((code) => [code, counts.get(code) ?? 0]));
      },
    };
  }

  /** Call it before reading what reviews store, such as a list by health. It never fails a read. */
  async catchUp(): Promise<void> {
    await unlessSlower(CATCH_UP_MS, this.watch.catchUp()).catch(() => {});
  }

  /** In the order of `schedules`, which the caller has found. */
  async ofEach(_caller: Caller, schedules: readonly Schedule[]): Promise<Standing[]> {
    const { db, clock } = this.environment;
    const now = clock.now();
    const provided = await db.servers.provided(db.read);
    const suspects = schedules.filter(
      (schedule) =>
        isTroubled(schedule) ||
        (schedule.reviewAt ?? Infinity) <= now ||
        (schedule.requirement !== null && !provided.has(schedule.requirement)) ||
        rule.isAheadOfClock(schedule, now),
    );
    const facts = await readFacts(this.environment, db.read, suspects);
    const found = new Map(
      suspects.map((each, index) => [each, rule.judge(each, facts[index] as Facts, now).findings]),
    );
    return schedules.map((schedule) => {
      const findings = found.get(schedule) ?? [];
      const problems = findings.map((finding) => ({
        ...finding,
        schedule_id: schedule.id,
        message: rule.messageOf(finding),
      }));
      problems.sort((left, right) => left.since - right.since || (left.code < right.code ? -1 : 1));
      return { ...rule.healthOf(schedule, findings), problems };
    });
  }

  /** In the order of `events`, which the caller has found. Null for one that does not wait. */
  async waitingFor(_caller: Caller, events: readonly EventSummary[]): Promise<(string | null)[]> {
    const { db, clock } = this.environment;
    const ids = [...new Set(events.map((event) => event.schedule_id))];
    const schedules = await findSchedules(db.read, { ids });
    const queues = await readQueues(this.environment, db.read, schedules);
    const byId = new Map(
      schedules.map((schedule, index) => [
        schedule.id,
        { schedule, queue: queues[index] as Queue },
      ]),
    );
    return events.map((event) => {
      const found = byId.get(event.schedule_id);
      return found ? waitingFor({ ...found, event }, clock.now()) : null;
    });
  }

  dismiss(caller: Caller, name: string): Promise<Schedule | Held> {
    return dismissProblems({ ...this.environment, ...authorOf(caller, "dismissProblems") }, name);
  }
}
