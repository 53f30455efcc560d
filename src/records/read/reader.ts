import type { Database } from "../../db/database.js";
import { messageOf } from "../../base/errors.js";
import type { Logger } from "../../base/logger.js";
import { matcherFor } from "../../filters/matcher.js";
import { mergeSlices } from "./merge.js";
import type { StoredRecord } from "../record.js";
import { SLICE_BYTES, SLICE_ROWS } from "../slices.js";
import { postponeSweep } from "../collection-store.js";
import {
  type Revision,
  type Stretch,
  countVersions,
  findVersions,
  scanVersions,
} from "./version-reads.js";
import type { Timing } from "../timing.js";
import { versionLoader } from "./version-loader.js";
import {
  type Place,
  type PlacedRecord,
  type Track,
  type View,
  comparePlaces,
  tracksOf,
} from "./view.js";

const FIRST_SLICE_ROWS = 200;
const FEWEST_SLICE_ROWS = 8;
const COUNTED_ROWS = 10_000;

/** Reads a view in slices, at a cost that goes by its window and not by its collection. */
export class Reader {
  private readonly scanInstants;
  private readonly scanDates;
  private readonly countInstants;
  private readonly countDates;
  private readonly findKeys;
  private readonly timers = new Set<NodeJS.Timeout>();

  constructor(
    private readonly db: Database,
    private readonly log: Logger,
    private readonly timing: Timing,
  ) {
    const limitOf = ({ limit }: Stretch): number => limit;
    this.scanInstants = versionLoader(db, limitOf, (all) => scanVersions(db.read, false, all));
    this.scanDates = versionLoader(db, limitOf, (all) => scanVersions(db.read, true, all));
    this.countInstants = versionLoader(db, limitOf, (all) => countVersions(db.read, false, all));
    this.countDates = versionLoader(db, limitOf, (all) => countVersions(db.read, true, all));
    this.findKeys = versionLoader(
      db,
      ({ keys }: Revision & { keys: string[] }) => keys.length,
      async (all) => {
        const wanted = all.flatMap(({ collectionId, revision, keys }) =>
          keys.map((key) => ({ collectionId, revision, key })),
        );
        const found = await findVersions(db.read, wanted);
        return all.map(({ keys }) => found.splice(0, keys.length));
      },
    );
  }

  /** By time, then key. `wanted` is how many the caller expects to use. */
  async *scan(
    view: View,
    after: Place | null = null,
    wanted = FIRST_SLICE_ROWS,
  ): AsyncGenerator<PlacedRecord[]> {
    const [instants, dates] = tracksOf(view);
    const release = this.keepVersions(view);
    try {
      yield* mergeSlices(
        [this.follow(view, instants, after, wanted), this.follow(view, dates, after, wanted)],
        comparePlaces,
      );
    } finally {
      release();
    }
  }

  async count(view: View): Promise<number> {
    if (view.where.length > 0) return countItems(this.scan(view));
    const release = this.keepVersions(view);
    try {
      const [instants, dates] = tracksOf(view);
      const counts = await Promise.all([this.countOn(view, instants), this.countOn(view, dates)]);
      return counts[0] + counts[1];
    } finally {
      release();
    }
  }

  /** Each key's record in a revision, wherever its time lies. */
  async find(
    { collectionId, revision }: Revision,
    keys: string[],
  ): Promise<(StoredRecord | null)[]> {
    const versions = await this.findKeys({ collectionId, revision, keys });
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

  private async *follow(
    view: View,
    track: Track,
    after: Place | null,
    wanted: number,
  ): AsyncGenerator<PlacedRecord[]> {
    const { dateOnly } = track;
    const scan = dateOnly ? this.scanDates : this.scanInstants;
    const matches = matcherFor(view.where);
    let stretch = stretchOf(view, track, after, wanted);
    for (;;) {
      const versions = await scan(stretch);
      const records: PlacedRecord[] = [];
      let bytes = 0;
      for (const { key, time, data } of versions) {
        if (data === null) continue;
        bytes += data.length;
        if (matches(data)) records.push({ key, time, dateOnly, data, at: track.placeOf(time) });
      }
      yield records;
      const last = versions[stretch.limit - 1];
      if (!last) return;
      const limit = nextLimit(stretch.limit, bytes);
      stretch = { ...stretch, time: last.time, key: last.key, born: last.born, limit };
    }
  }

  private async countOn(view: View, track: Track): Promise<number> {
    const countSlice = track.dateOnly ? this.countDates : this.countInstants;
    let stretch = stretchOf(view, track, null, COUNTED_ROWS);
    for (let total = 0; ;) {
      const { count, last } = await countSlice(stretch);
      total += count;
      if (!last) return total;
      stretch = { ...stretch, ...last };
    }
  }

  /** A short read is covered by the grace and writes nothing. A long one keeps extending it. */
  private keepVersions({ collectionId }: Revision): () => void {
    const { db, log, timing } = this;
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

function stretchOf(view: View, track: Track, after: Place | null, limit: number): Stretch {
  const { collectionId, revision } = view;
  // No key is empty, so this comes before every record at its time.
  const whole = {
    collectionId,
    revision,
    time: track.start,
    key: "",
    born: 0,
    end: track.end,
    limit,
  };
  if (!after) return whole;
  const time = track.timeAt(after.at);
  if (time < track.start) return whole;
  const key = track.placeOf(time) === after.at ? after.key : "";
  return { ...whole, time, key, born: Number.MAX_SAFE_INTEGER };
}

/** Grows towards a full slice, as far as the size of the records just read allows. */
function nextLimit(limit: number, bytes: number): number {
  const fitting = Math.floor((limit * SLICE_BYTES) / Math.max(bytes, 1));
  return Math.max(FEWEST_SLICE_ROWS, Math.min(4 * limit, fitting, SLICE_ROWS));
}

export async function countItems(slices: AsyncIterable<unknown[]>): Promise<number> {
  let count = 0;
  for await (const slice of slices) count += slice.length;
  return count;
}

export async function firstItems<Item>(
  slices: AsyncIterable<Item[]>,
  limit: number,
): Promise<Item[]> {
  const items: Item[] = [];
  for await (const slice of slices) {
    items.push(...slice.slice(0, limit - items.length));
    if (items.length === limit) break;
  }
  return items;
}
