// The catch-up rules once more, the slow and obvious way, in whole minutes or days. It shares no code with Duly.

export interface ModelDefinition {
  every: number;
  catchUp: string;
  window: number | null;
  limit: number | null;
  grace: number;
  /** Times that leave these remainders when divided by 7 are closed. */
  closed?: number[];
  move?: "SKIP" | "PREVIOUS" | "NEXT";
  /** The cadence starts at 0, and has only this many triggers. */
  count?: number;
}

const MILLISECOND = 1 / 60_000;

export class LedgerModel {
  now = 0;
  state = "ACTIVE";
  triggers: { time: number; outcome: string; actual?: number }[] = [];
  /** Of the events that backfills made. */
  backfilled: { time: number; actual: number }[] = [];
  private isEnded = false;
  private resumesAt: number | null = null;

  /** The ledger begins `since` minutes ago. */
  constructor(
    public definition: ModelDefinition,
    since = 0,
  ) {
    for (let time = 1 - since; time <= 0; time++) this.comeDue(time);
    if (this.undecided.length > 0) this.catchUpOrHold(this.undecided, 0);
  }

  get undecided() {
    return this.triggers.filter((trigger) => trigger.outcome === "UNDECIDED");
  }

  /** Each of these returns whether Duly should accept the request. */
  save(definition: ModelDefinition) {
    if (definition.every !== this.definition.every && this.undecided.length > 0) return false;
    this.definition = definition;
    if (this.state === "ENDED") this.goOn();
    this.endIfRunOut();
    return true;
  }

  pause(until: number | null = null) {
    if (this.state === "HELD") return until === null;
    if (this.state !== "PAUSED" || until !== null) this.resumesAt = until;
    this.state = "PAUSED";
    return true;
  }

  resume(chosen: string | null) {
    const mode = chosen ?? this.definition.catchUp;
    if (this.state === "ACTIVE" || (mode === "ASK" && !this.isEnded)) return false;
    if (this.state === "ENDED" && !this.isEnded) return false;
    if (this.state === "ENDED") this.isEnded = false;
    this.catchUp(this.undecided, mode, this.now);
    this.goOn();
    this.endIfRunOut();
    return true;
  }

  end() {
    this.catchUp(this.undecided, "FUTURE_ONLY", this.now);
    this.isEnded = true;
    this.goOn();
    return true;
  }

  /** Of the last `minutes`. */
  backfill(minutes: number) {
    const isInRange = (time: number) => this.now - minutes <= time && time < this.now;
    const ran = this.events.map(({ time }) => time).filter(isInRange);
    const times = Array.from({ length: minutes }, (_, index) => this.now - minutes + index).filter(
      (time) => this.isTrigger(time),
    );
    const lacking = times.filter((time) => !ran.includes(time));
    this.backfilled.push(...lacking.map((time) => ({ time, actual: this.now })));
    return {
      created: lacking.length,
      existing: times.length - lacking.length,
      underOtherCadence: ran.filter((time) => !times.includes(time)).length,
    };
  }

  get events() {
    return [...this.triggers.filter((trigger) => "actual" in trigger), ...this.backfilled].sort(
      (left, right) => left.time - right.time,
    );
  }

  advance(minutes: number, outage: boolean) {
    for (let left = minutes; left > 0; left--) {
      this.comeDue(++this.now);
      if (!outage || left === 1) this.notice();
      this.endIfRunOut();
    }
    return true;
  }

  private isTrigger(time: number) {
    const { every, closed = [], move, count } = this.definition;
    if (count && (time < 0 || time >= count * every)) return false;
    const isClosed = (each: number) => closed.includes(((each % 7) + 7) % 7);
    const step = move === "NEXT" ? -1 : 1;
    let unmoved = time;
    while (move !== "SKIP" && unmoved % every !== 0 && isClosed(unmoved + step)) unmoved += step;
    return !isClosed(time) && unmoved % every === 0;
  }

  private endIfRunOut() {
    const { every, count = Infinity } = this.definition;
    const hasRunOut = this.now >= (count - 1) * every && this.undecided.length === 0;
    if (this.state === "ACTIVE" && hasRunOut) this.state = "ENDED";
  }

  private comeDue(time: number) {
    if (!this.isEnded && this.isTrigger(time)) this.triggers.push({ time, outcome: "UNDECIDED" });
  }

  private goOn() {
    this.state = this.isEnded ? "ENDED" : "ACTIVE";
    this.resumesAt = null;
  }

  private notice() {
    const { grace } = this.definition;
    if (this.resumesAt !== null && this.resumesAt <= this.now) {
      const end = Math.max(this.resumesAt, this.now - grace - MILLISECOND);
      this.goOn();
      if (!this.isEnded)
        this.catchUpOrHold(
          this.undecided.filter(({ time }) => time <= end),
          end,
        );
    }
    if (this.state !== "ACTIVE") return;
    const missed = this.undecided.filter(({ time }) => this.now - time > grace);
    if (missed.length > 0) this.catchUpOrHold(missed, this.now);
    if (this.state !== "ACTIVE") return;
    for (const trigger of this.undecided)
      Object.assign(trigger, { outcome: "ON_TIME", actual: this.now });
  }

  private catchUpOrHold(missed: LedgerModel["triggers"], at: number) {
    if (this.definition.catchUp === "ASK") this.state = "HELD";
    else this.catchUp(missed, this.definition.catchUp, at);
  }

  private catchUp(missed: LedgerModel["triggers"], mode: string, at: number) {
    const { window, limit } = this.definition;
    missed.forEach((trigger, index) => {
      const newer = missed.length - 1 - index;
      if (mode === "FUTURE_ONLY") trigger.outcome = "SKIPPED FUTURE_ONLY";
      else if (mode === "LATEST" && newer > 0) trigger.outcome = "SKIPPED SUPERSEDED";
      else if (window !== null && at - trigger.time > window)
        trigger.outcome = "SKIPPED OUTSIDE_WINDOW";
      else if (limit !== null && newer >= limit) trigger.outcome = "SKIPPED OVER_LIMIT";
      else Object.assign(trigger, { outcome: "REPLAYED", actual: this.now });
    });
  }
}
