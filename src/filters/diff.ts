import type { Reader } from "../records/read/reader.js";
import { type StoredRecord, sameContent } from "../records/record.js";
import { type Place, type PlacedRecord, type View, membershipOf } from "../records/read/view.js";

/** Placed where its `after` is. */
export interface RecordEdit extends Place {
  before: StoredRecord;
  after: StoredRecord;
}

/** Each record of `view`, with the record of the same key in `other` if it has one. */
async function* paired(
  reader: Reader,
  view: View,
  other: View,
  after: Place | null,
): AsyncGenerator<[PlacedRecord, StoredRecord | null][]> {
  const isInOther = membershipOf(other);
  for await (const records of reader.scan(view, after)) {
    const twins =
      view.revision === other.revision
        ? records
        : await reader.find(
            other,
            records.map(({ key }) => key),
          );
    yield records.map((record, index) => {
      const twin = twins[index];
      return [record, twin && isInOther(twin) ? twin : null];
    });
  }
}

/** The records of `view` whose keys are not in `other`. */
export async function* onlyIn(
  reader: Reader,
  view: View,
  other: View,
  after: Place | null,
): AsyncGenerator<PlacedRecord[]> {
  for await (const pairs of paired(reader, view, other, after)) {
    yield pairs.filter(([, twin]) => twin === null).map(([record]) => record);
  }
}

/** The records that are in both views, with another time or other data. */
export async function* editedSince(
  reader: Reader,
  view: View,
  since: View,
  after: Place | null,
): AsyncGenerator<RecordEdit[]> {
  if (view.revision === since.revision) return;
  for await (const pairs of paired(reader, view, since, after)) {
    yield pairs.flatMap(([record, before]) =>
      before && !sameContent(before, record)
        ? [{ at: record.at, key: record.key, before, after: record }]
        : [],
    );
  }
}
