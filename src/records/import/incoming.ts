/** A record on its way into a collection. Duplicate keys are found by the store. */
export interface IncomingRecord {
  key: string;
  time: number;
  /** The record has a plain date, and `time` is that date's midnight in UTC. */
  dateOnly: boolean;
  /** JSON text. */
  data: string;
  /** Where the record starts in its file, counted from 1. */
  line: number;
}
