// The problem DATABASE: this server cannot write. It is kept in memory, since it cannot be stored.
import { hostname } from "node:os";
import type { Notifier } from "../alerts/notifier.js";
import { Loop } from "../base/loop.js";
import { unlessSlower } from "../base/timeout.js";
import type { Environment } from "../scheduler/environment.js";
import { stopwatch } from "../time/clock.js";

const CHECK_TIMEOUT_MS = 3000;
const CHECK_EVERY_MS = 5000;
/** A restart of the database, or another process's long write, needs nobody. */
const ALERT_AFTER_MS = 10_000;

/** It names no file or host, since a tenant may read it. */
export const CANNOT_WRITE =
  "This server cannot write to its database, so it records no trigger and starts no event. Check that the database is up, has room, and is not locked by another program. The server's log has the error.";

export class DatabaseWatch {
  private outage: { since: number; noticedAt: number; isAlerted: boolean } | null = null;
  private readonly loop: Loop;

  constructor(
    private readonly environment: Environment,
    private readonly notifier: Notifier,
  ) {
    const tick = (): Promise<number> => this.downSince().then(() => CHECK_EVERY_MS);
    this.loop = new Loop("Checking the database", tick, environment.log);
  }

  /** With nobody to alert, the database is checked only when someone asks for `problems`. */
  start(): void {
    if (this.notifier.hasDestinations) this.loop.start();
  }

  close(): Promise<void> {
    return this.loop.stop();
  }

  /** Tries a write. Null if that works. */
  async downSince(): Promise<number | null> {
    const { db, clock } = this.environment;
    const write = db.check().then(() => true);
    if (await unlessSlower(CHECK_TIMEOUT_MS, write).catch(() => false)) {
      if (this.outage?.isAlerted) this.alert("duly.database.recovered");
      return (this.outage = null);
    }
    const outage = (this.outage ??= {
      since: clock.now(),
      noticedAt: stopwatch(),
      isAlerted: false,
    });
    if (!outage.isAlerted && stopwatch() - outage.noticedAt >= ALERT_AFTER_MS) {
      outage.isAlerted = true;
      this.alert("duly.database.down", CANNOT_WRITE);
    }
    return outage.since;
  }

  private alert(type: string, message?: string): void {
    this.notifier.sendUnstored({ type, data: { server: hostname(), code: "DATABASE", message } });
  }
}
