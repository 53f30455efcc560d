// Prepared statements, since PostgreSQL takes longer to plan a small statement than to run it.

const MOST_STATEMENTS = 200;
/**
 * Plans are discarded after this much time in use, since the tables may have grown. So a plan that
 * has turned slow is discarded soonest.
 */
const PLAN_LIFE_MS = 500;

/** The prepared statements of one connection. */
export class PreparedStatements {
  private readonly names = new Map<string, string>();
  private busyMs = 0;

  /** Undefined once there are too many, and the statement is then planned each time. */
  nameOf(text: string): string | undefined {
    if (!this.names.has(text) && this.names.size < MOST_STATEMENTS)
      this.names.set(text, `duly_${this.names.size}`);
    return this.names.get(text);
  }

  noteUse(milliseconds: number): void {
    this.busyMs += milliseconds;
  }

  /** True when it is time to discard the plans, which the caller then does. */
  takeExpiry(): boolean {
    if (this.busyMs <= PLAN_LIFE_MS) return false;
    this.busyMs = 0;
    return true;
  }
}
