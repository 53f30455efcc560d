// The catch-up rules once more, the slow and obvious way, in whole minutes. It shares no code with Duly.

export interface ModelDefinition {
  every: number;
  catchUp: string;
  window: number | null;
  limit: number | null;
  grace: number;
}

export class LedgerModel {
  now = 0;
  state = "ACTIVE";
  triggers: { time: number; outcome: string; actual?: number }[] = [];

  constructor(public definition: ModelDefinition) {}

  get undecided() {
    return this.triggers.filter((trigger) => trigger.outcome === "UNDECIDED");
  }

  /** Each of these returns whether Duly should accept the request. */
  save(definition: ModelDefinition) {
    if (definition.every !== this.definition.every && this.undecided.length > 0) return false;
    this.definition = definition;
    return true;
  }

  pause() {
    if (this.state === "ACTIVE") this.state = "PAUSED";
    return true;
  }

  resume(chosen: string | null) {
    const mode = chosen ?? this.definition.catchUp;
    if (this.state === "ACTIVE" || mode === "ASK") return false;
    this.catchUp(this.undecided, mode);
    this.state = "ACTIVE";
    return true;
  }

  advance(minutes: number, outage: boolean) {
    for (let left = minutes; left > 0; left--) {
      if (++this.now % this.definition.every === 0)
        this.triggers.push({ time: this.now, outcome: "UNDECIDED" });
      if (!outage || left === 1) this.notice();
    }
    return true;
  }

  private notice() {
    if (this.state !== "ACTIVE") return;
    const missed = this.undecided.filter(({ time }) => this.now - time > this.definition.grace);
    if (missed.length > 0 && this.definition.catchUp === "ASK") {
      this.state = "HELD";
      return;
    }
    this.catchUp(missed, this.definition.catchUp);
    for (const trigger of this.undecided)
      Object.assign(trigger, { outcome: "ON_TIME", actual: this.now });
  }

  private catchUp(missed: LedgerModel["triggers"], mode: string) {
    const { window, limit } = this.definition;
    missed.forEach((trigger, index) => {
      const newer = missed.length - 1 - index;
      if (mode === "FUTURE_ONLY") trigger.outcome = "SKIPPED FUTURE_ONLY";
      else if (mode === "LATEST" && newer > 0) trigger.outcome = "SKIPPED SUPERSEDED";
      else if (window !== null && this.now - trigger.time > window)
        trigger.outcome = "SKIPPED OUTSIDE_WINDOW";
      else if (limit !== null && newer >= limit) trigger.outcome = "SKIPPED OVER_LIMIT";
      else Object.assign(trigger, { outcome: "REPLAYED", actual: this.now });
    });
  }
}
