// Prepared statements, since PostgreSQL takes longer to plan a small statement than to run it.

const MOST_STATEMENTS = 200;
/** A plan suits the tables' sizes when it was made. One that has turned slow ends its own life. */
const PLAN_LIFE_MS = 500;

/** Those of one connection. */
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
