// Keeps an application's declaration in force through rolling deploys, in which old and new processes
// run side by side. Of the declarations that live processes hold, the one that the database saw last
// for the first time is in force, and one of its holders applies it. So an old process that restarts
// reverts nothing, and a rollback takes effect once the new processes are gone. A process that runs
// nothing may be a script that declares only a part, so it never applies one that would end a schedule.
import { setTimeout as sleep } from "node:timers/promises";
import { TRUSTED } from "../../access/caller.js";
import { Loop } from "../../base/loop.js";
import type { Client } from "../../client/index.js";
import type { Session } from "../../db/session.js";
import type { Services } from "../services.js";
import { carryOut, findLacking, leaveToWorker, planDeclaration } from "./apply.js";
import { type Declaration, digestOf } from "./declaration.js";
import {
  findApp,
  findDeclarations,
  lockApp,
  own,
  rememberDeclaration,
  updateApp,
} from "./store.js";

const CHECK_EVERY_MS = 1000;
const WAIT_FOR_TURN_MS = 100;

/**
 * Whether this process should apply its declaration, wait while another applies one, leave it for a
 * worker to apply, or do nothing.
 */
type Duty = "apply" | "wait" | "leave" | "none";

export class DeclarationKeeper {
  private readonly loop: Loop;

  constructor(
    private readonly services: Services,
    private readonly client: Client,
    private readonly declaration: Declaration,
    private readonly runs: boolean,
  ) {
    const tick = (): Promise<number> => this.keep(false).then(() => CHECK_EVERY_MS);
    this.loop = new Loop("Saving the declared schedules", tick, services.log);
  }

  /** Returns once this process can enqueue to what it declares. Throws if it cannot be saved. */
  async start(): Promise<void> {
    let duty: Duty;
    while ((duty = await this.keep(true)) === "wait") await sleep(WAIT_FOR_TURN_MS);
    if (duty === "leave") await leaveToWorker(this.services, this.client, this.declaration);
    this.loop.start();
  }

  close(): Promise<void> {
    return this.loop.stop();
  }

  private async keep(isStarting: boolean): Promise<Duty> {
    const { db } = this.services;
    const { app } = this.declaration;
    // Plain reads come first, so that a start which changes nothing waits for no lock.
    const before = await findApp(db.read, app);
    const waiting = JSON.parse(before?.waiting ?? "[]") as string[];
    // A person's edit stands until the next start. Only an edit that waits is watched all the time.
    const hasDrifted =
      (isStarting || waiting.length > 0) && before?.outcome !== (await this.outcome(waiting));
    const driftedFrom = hasDrifted ? before?.outcome : undefined;
    const likely = await this.dutyIn(db.read, driftedFrom);
    if (likely !== "apply") return likely;

    const duty = await db.write(async (tx) => {
      await lockApp(tx, app);
      const certain = await this.dutyIn(tx, driftedFrom);
      if (certain === "apply") await updateApp(tx, app, { applying: db.servers.id });
      return certain;
    });
    if (duty === "apply") await this.apply();
    return duty;
  }

  /** `driftedFrom` is a recorded outcome that the stored schedules were found to differ from. */
  private async dutyIn(session: Session, driftedFrom: string | null | undefined): Promise<Duty> {
    const { servers } = this.services.db;
    const { app, digest } = this.declaration;
    const row = await findApp(session, app);
    if (row?.applied === digest && row.applying === null && row.outcome !== driftedFrom)
      return "none";

    const live = await servers.live(session);
    if (live.some(({ id }) => id === row?.applying && id !== servers.id)) return "wait";
    // One that runs nothing may be unable to apply its declaration, so nobody waits for it to.
    const holders = live.filter(({ runs, declares }) => runs || declares === row?.applied);
    const held = [digest, ...holders.flatMap(({ declares }) => declares ?? [])];
    const known = (await findDeclarations(session, held)).filter((each) => each.app === app);
    // A declaration that the database has not seen yet is the newest of all.
    if (known.findIndex((each) => each.digest === digest) > 0) return "none";
    if (this.runs) return "apply";
    return (await findLacking(session, this.declaration)).length > 0 ? "leave" : "apply";
  }

  private async apply(): Promise<void> {
    const { services, client, declaration } = this;
    const { db } = services;
    const { app, digest, schedules } = declaration;
    let done = {};
    try {
      const plan = await planDeclaration(services, client, declaration);
      await db.write(async (tx) => {
        await updateApp(tx, app, { applied: null });
        await own(tx, app, schedules?.map(({ name }) => name) ?? []);
      });
      await carryOut(services, client, declaration, plan);
      // Remembered only now, so that a deploy which cannot start never displaces the one that runs.
      await db.write((tx) => rememberDeclaration(tx, app, digest));
      const outcome = await this.outcome(plan.waiting);
      done = { applied: digest, outcome, waiting: JSON.stringify(plan.waiting) };
    } finally {
      await db.write(async (tx) => {
        await lockApp(tx, app);
        // A server that froze has lost its turn, and may since have saved over its successor's work.
        const hasTurn = (await findApp(tx, app))?.applying === db.servers.id;
        await updateApp(tx, app, hasTurn ? { ...done, applying: null } : { applied: null });
      });
    }
  }

  /** Changes when a declared schedule or group is edited or deleted, or a waiting one is resumed. */
  private async outcome(waiting: readonly string[]): Promise<string> {
    const api = this.services.schedules;
    const { schedules, groups } = this.declaration;
    const stored = await api.schedulesByName(TRUSTED, schedules?.map(({ name }) => name) ?? []);
    const storedGroups = await Promise.all(groups.map(({ name }) => api.group(TRUSTED, name)));
    return digestOf([
      stored.map(
        (each) => each && [each.id, each.revision, waiting.includes(each.name) && each.state],
      ),
      storedGroups.map((group) => group && [group.concurrency, group.rate, group.per]),
    ]);
  }
}
