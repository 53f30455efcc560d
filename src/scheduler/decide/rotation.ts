import { dependencyIn } from "./slots.js";

const MOST_PASSED_OVER = 8;
const REST_MS = 200;
/** Passing over a backlog reads all of it, so it rests this many times as long as that took. */
const REST_FACTOR = 10;
const LONGEST_REST_MS = 500;

export interface RoundReport {
  /** Of the attempts that it started. */
  targets: readonly string[];
  /** It used every slot that it had, so more may be waiting. */
  isFull: boolean;
  startedAt: number;
  endedAt: number;
}

/**
 * Slots go to the schedules that have waited longest, so thousands that call one task or receiver
 * would all come before any other. Several times a second, therefore, a few rounds in a row pass
 * over whatever the ones before them served, until nothing else is waiting. Times are the stopwatch's.
 */
export class Rotation {
  /** The target prefixes that the next round leaves out. */
  passedOver: string[] = [];
  private restsUntil = -Infinity;

  after({ targets, isFull, startedAt, endedAt }: RoundReport): void {
    const { length } = this.passedOver;
    const served = targets.map(dependencyIn).find((each) => !this.passedOver.includes(each));
    if (served && isFull && length < MOST_PASSED_OVER && endedAt >= this.restsUntil) {
      this.passedOver = [...this.passedOver, served];
    } else if (length > 0) {
      const foundOthers = served !== undefined || length > 1;
      const restMs = Math.max(foundOthers ? 0 : REST_MS, REST_FACTOR * (endedAt - startedAt));
      this.restsUntil = endedAt + Math.min(restMs, LONGEST_REST_MS);
      this.passedOver = [];
    }
  }
}
