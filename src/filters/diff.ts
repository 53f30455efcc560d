import type { Reader } from "../records/read/reader.js";
import { type Position, type SortedRecord, type View, isWithin } from "../records/read/view.js";
import { type StoredRecord, sameContent } from "../records/record.js";
import type { Snapshot } from "./store/snapshots.js";

/** Sorted by its `after`. */
export interface RecordEdit extends Position {
  before: StoredRecord;
  after: StoredRecord;
}

/** Compares a view with the snapshot `since`, by key. */
export class Diff {
  constructor(
    private readonly reader: Reader,
    readonly since: Snapshot,
  ) {}

  entered(view: View, after: Position | null): AsyncGenerator<SortedRecord[]> {
    return this.onlyIn(view, this.since, after);
  }

  left(view: View, after: Position | null): AsyncGenerator<SortedRecord[]> {
    return this.onlyIn(this.since, view, after);
  }

  /** The records that are in both, with another time or other data. */
  async *changed(view: View, after: Position | null): AsyncGenerator<RecordEdit[]> {
    if (view.revision === this.since.revision) return;
    for await (const pairs of this.paired(view, this.since, after)) {
      yield pairs.flatMap(([record, before]) =>
        before && !sameContent(before, record)
          ? [{ at: record.at, key: record.key, before, after: record }]
          : [],
      );
    }
  }

  private async *onlyIn(
    view: View,
    other: View,
    after: Position | null,
  ): AsyncGenerator<SortedRecord[]> {
    for await (const pairs of this.paired(view, other, after)) {
      yield pairs.filter(([, twin]) => twin === null).map(([record]) => record);
    }
  }

  /** Each record of `view`, with the record of the same key in `other` if it has one. */
  private async *paired(
    view: View,
    other: View,
    after: Position | null,
  ): AsyncGenerator<[SortedRecord, StoredRecord | null][]> {
    const isInWindow = isWithin(other.window);
    for await (const records of this.reader.scan(view, after)) {
      const keys = records.map(({ key }) => key);
      const twins =
        view.revision === other.revision ? records : await this.reader.find(other, keys);
      yield records.map((record, index) => {
        const twin = twins[index];
        const isInOther = twin && isInWindow(twin) && (other.matches?.(twin.data) ?? true);
        return [record, isInOther ? twin : null];
      });
    }
  }
}
