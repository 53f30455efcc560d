// Reads a view in slices, at a cost that goes by its window and not by its collection.

import { messageOf } from "../../base/errors.js";
import { stopwatch } from "../../time/clock.js";
import type { Environment } from "../environment.js";
import type { StoredRecord } from "../record.js";
import { slicesOf, yieldEventLoop } from "../../base/slices.js";
import { SLICE_BYTES, SLICE_ROWS } from "../slice-sizes.js";
import { postponeSweep } from "../store/collections.js";
import {
  type FoundVersion,
  type IndexSlice,
  type Revision,
  type ScannedVersion,
  countVersions,
  findVersions,
  scanVersions,
} from "../store/version-reads.js";
import { type ReadRequest, VersionLoaders } from "./version-loader.js";
import {
  type Position,
  type SortedRecord,
  type TimeRange,
  type View,
  comparePositions,
  rangesOf,
} from "./view.js";

const FIRST_SLICE_ROWS = 200;
const FEWEST_SLICE_ROWS = 8;
const COUNTED_ROWS = 10_000;
/** A record may have 256 KiB, so this many are at most a few slices' bytes. */
const LARGE_RECORDS_AT_ONCE = 8;
/** How long conditions or sums may take over one slice. */
const MATCHING_MS = 40;

type SliceRequest = IndexSlice & ReadRequest;
type KeysRequest = ReadRequest & { keys: string[]; weight: number };

export class Reader {
  private readonly instants;
  private readonly dates;
  private readonly findKeys;
  private readonly timers = new Set<NodeJS.Timeout>();

  constructor(private readonly environment: Environment) {
    const { read, longRead } = environment.db;
    const loaders = new VersionLoaders(environment);
    const limitOf = ({ limit }: SliceRequest): number => limit;
    const indexOf = (dateOnly: boolean) => ({
      scan: loaders.create(limitOf, (slices) => scanVersions(read, dateOnly, slices)),
      scanAhead: (slice: SliceRequest) =>
        loaders.readAlone(slice, (slices) => scanVersions(longRead, dateOnly, slices)),
      count: loaders.create(limitOf, (slices) => countVersions(read, dateOnly, slices)),
    });
    this.instants = indexOf(false);
    this.dates = indexOf(true);
    this.findKeys = loaders.create<KeysRequest, (FoundVersion | null)[]>(
      ({ weight }) => weight,
      async (requests) => {
        const wanted = requests.flatMap(({ collectionId, revision, keys }) =>
          keys.map((key) => ({ collectionId, revision, key })),
        );
        const found = await findVersions(read, wanted);
        return requests.map(({ keys }) => found.splice(0, keys.length));
      },
    );
  }

  /** By time, then key. `wanted` is how many the caller expects to use. */
  async *scan(
    view: View,
    after: Position | null = null,
    wanted = FIRST_SLICE_ROWS,
  ): AsyncGenerator<SortedRecord[]> {
    const [instants, dates] = rangesOf(view.window);
    const keeps = ({ data }: SortedRecord): boolean => view.matches?.(data) ?? true;
    const scanOf = (range: TimeRange): AsyncGenerator<SortedRecord[]> =>
      this.scanRange(view, range, firstSlice(view, range, after, wanted), keeps);
    const release = this.keepVersions(view);
    try {
      yield* mergeSlices([scanOf(instants), scanOf(dates)], comparePositions);
    } finally {
      release();
    }
  }

  /** Every record of the window, whatever the view matches: instants first, then plain dates. */
  async forEachInWindow(
    view: View,
    visit: (record: SortedRecord) => void,
    isDone = (): boolean => false,
  ): Promise<void> {
    const keepsNone = (record: SortedRecord): boolean => (visit(record), false);
    const release = this.keepVersions(view);
    try {
      for (const range of rangesOf(view.window)) {
        const slice = firstSlice(view, range, null, FIRST_SLICE_ROWS);
        for await (const _ of this.scanRange(view, range, slice, keepsNone)) if (isDone()) return;
      }
    } finally {
      release();
    }
  }

  async count(view: View): Promise<number> {
    if (view.matches) return countItems(this.scan(view));
    const release = this.keepVersions(view);
    try {
      const counts = rangesOf(view.window).map((range) => this.countRange(view, range));
      return (await Promise.all(counts)).reduce((sum, count) => sum + count);
    } finally {
      release();
    }
  }

  /** Each key's record in the view's revision. One outside of its window may have been swept. */
  async find(view: View, keys: string[], weight = keys.length): Promise<(StoredRecord | null)[]> {
    const { collectionId, revision, snapshotId } = view;
    const versions = await this.findKeys({ collectionId, revision, snapshotId, keys, weight });
    return keys.map((key, index) => {
      const found = versions[index];
      return found
        ? { key, time: found.time, dateOnly: found.date_only === 1, data: found.data }
        : null;
    });
  }

  close(): void {
    for (const timer of this.timers) clearInterval(timer);
  }

  private async *scanRange(
    view: View,
    range: TimeRange,
    first: SliceRequest,
    keeps: (record: SortedRecord) => boolean,
  ): AsyncGenerator<SortedRecord[]> {
    const { dateOnly } = range;
    const { scan, scanAhead } = dateOnly ? this.dates : this.instants;
    let coming: Promise<ScannedVersion[]> | null = null;
    for (let slice = first, fullness = 0; ;) {
      const versions: ScannedVersion[] = await (coming ?? scan(slice));
      const last = versions[slice.limit - 1];
      const next = last && { ...slice, time: last.time, key: last.key, born: last.born };
      // In a long scan, the database reads the next slice while this one is worked on.
      coming = next && slice.limit === SLICE_ROWS && fullness <= 1 ? scanAhead(next) : null;
      // A caller that stops early never waits for it.
      coming?.catch(() => {});
      if (coming) await yieldEventLoop();
      const records: SortedRecord[] = [];
      for (const { key, time, data } of versions) {
        if (data !== null) records.push({ key, time, dateOnly, data, at: range.instantOf(time) });
      }
      let [bytes, milliseconds] = [0, 0];
      for await (const part of this.withLargeData(view, records)) {
        const startedAt = stopwatch();
        for (const { data } of part) bytes += data.length;
        const matching = part.filter(keeps);
        milliseconds += stopwatch() - startedAt;
        yield matching;
      }
      if (!next) return;
      fullness = Math.max(bytes / SLICE_BYTES, milliseconds / MATCHING_MS);
      slice = coming ? next : { ...next, limit: nextLimit(slice.limit, fullness) };
    }
  }

  /** The records in parts, with the data that the scan left out read a few at a time. */
  private async *withLargeData(
    view: View,
    records: SortedRecord[],
  ): AsyncGenerator<SortedRecord[]> {
    const isLarge = ({ data }: SortedRecord): boolean => data === "";
    for (const part of slicesOf(records, LARGE_RECORDS_AT_ONCE, (each) => Number(isLarge(each)))) {
      const keys = part.filter(isLarge).map(({ key }) => key);
      if (keys.length === 0) return yield part;
      const found = await this.find(view, keys, (SLICE_ROWS * keys.length) / LARGE_RECORDS_AT_ONCE);
      yield part.map((record) => (isLarge(record) ? { ...record, ...found.shift() } : record));
    }
  }

  private async countRange(view: View, range: TimeRange): Promise<number> {
    const { count: countSlice } = range.dateOnly ? this.dates : this.instants;
    let slice = firstSlice(view, range, null, COUNTED_ROWS);
    for (let total = 0; ;) {
      const { count, last } = await countSlice(slice);
      total += count;
      if (!last) return total;
      slice = { ...slice, ...last };
    }
  }

  /** A short read is covered by the grace and writes nothing. A long one keeps extending it. */
  private keepVersions({ collectionId }: Revision): () => void {
    const { db, log, timing } = this.environment;
    const extend = (): void => {
      db.write((tx) => postponeSweep(tx, collectionId, db.realClock.now() + timing.grace)).catch(
        (error: unknown) =>
          log.warn({ error: messageOf(error) }, "Could not keep old versions for a long read"),
      );
    };
    const timer = setInterval(extend, timing.grace / 4).unref();
    this.timers.add(timer);
    return () => {
      clearInterval(timer);
      this.timers.delete(timer);
    };
  }
}

function firstSlice(
  { collectionId, revision, snapshotId }: View,
  range: TimeRange,
  after: Position | null,
  limit: number,
): SliceRequest {
  // No key is empty, so this comes before every record at its time.
  const start = { time: range.start, key: "", born: 0 };
  const whole = { collectionId, revision, snapshotId, ...start, end: range.end, limit };
  if (!after) return whole;
  const time = range.timeAt(after.at);
  if (time < range.start) return whole;
  const key = range.instantOf(time) === after.at ? after.key : "";
  return { ...whole, time, key, born: Number.MAX_SAFE_INTEGER };
}

/** Grows towards a full slice. `fullness` is 1 if the last one cost just what a slice may. */
function nextLimit(limit: number, fullness: number): number {
  const fitting = Math.floor(limit / Math.max(fullness, 1 / 4));
  return Math.max(FEWEST_SLICE_ROWS, Math.min(fitting, SLICE_ROWS));
}

/** Merges two sorted streams of slices into one, and reads no further ahead than it must. */
export async function* mergeSlices<Item>(
  streams: [AsyncIterator<Item[]>, AsyncIterator<Item[]>],
  compare: (a: Item, b: Item) => number,
): AsyncGenerator<Item[]> {
  const refill = async (items: Item[], stream: AsyncIterator<Item[]>): Promise<Item[]> => {
    while (items.length === 0) {
      const next = await stream.next();
      if (next.done) break;
      items = next.value;
    }
    return items;
  };
  let left: Item[] = [];
  let right: Item[] = [];
  for (;;) {
    [left, right] = await Promise.all([refill(left, streams[0]), refill(right, streams[1])]);
    if (left.length + right.length === 0) return;
    // Beyond the earlier of the two ends, something unread may still come in between.
    const [bound] = [...left.slice(-1), ...right.slice(-1)].sort(compare);
    const takeReady = (items: Item[]): Item[] =>
      items.splice(0, items.findLastIndex((item) => compare(item, bound as Item) <= 0) + 1);
    const [first, second] = [takeReady(left), takeReady(right)];
    yield second.length === 0 ? first : first.concat(second).sort(compare);
  }
}

export async function countItems(slices: AsyncIterable<unknown[]>): Promise<number> {
  let count = 0;
  for await (const slice of slices) count += slice.length;
  return count;
}

/** `convert` is applied as they are read. */
export async function firstItems<Item, Converted>(
  slices: AsyncIterable<Item[]>,
  limit: number,
  convert: (item: Item) => Converted,
): Promise<Converted[]> {
  const items: Converted[] = [];
  for await (const slice of slices) {
    items.push(...slice.slice(0, limit - items.length).map(convert));
    if (items.length === limit) break;
  }
  return items;
}
