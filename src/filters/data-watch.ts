// Tells a report that waits for its data whether that still ends early. It is asked inside the
// dispatcher's transaction, so it reads only until a given time, and goes on from there when it is
// asked again.

import { LRUCache } from "lru-cache";
import { isHeld } from "../base/held.js";
import type { Session } from "../db/session.js";
import type { Records } from "../records/api.js";
import type { RecordSpan } from "../records/read/times.js";
import { stopwatch } from "../time/clock.js";
import { resolveWindow, type WindowAnchor } from "../time/windows/window.js";
import { searchForEnd } from "./data-end.js";
import { findFilter } from "./store/filters.js";

export interface DataQuestion {
  eventId: string;
  filter: string;
  anchor: WindowAnchor;
  now: number;
  /** The stopwatch's time at which to stop reading. */
  readUntil: number;
}

interface Search {
  /** Of the filter and the collection that it began with. */
  version: string;
  startedAt: number;
  /** The transaction that is asking now. */
  tx: Session;
  steps: AsyncGenerator<void, RecordSpan | null>;
  endsEarly: boolean | null;
}

/** A search outlasts writes for this long, so that steady writes cannot keep it from an answer. */
const SEARCH_MS = 10_000;

export class DataWatch {
  private readonly searches = new LRUCache<string, Search>({ max: 10_000 });

  constructor(private readonly records: Records) {}

  /** Null while it has not read enough. A filter that cannot run is left for the attempt to report. */
  async endsEarly(tx: Session, question: DataQuestion): Promise<boolean | null> {
    const search = await this.searchFor(tx, question);
    if (!search) return false;
    search.tx = tx;
    try {
      while (search.endsEarly === null) {
        const step = await search.steps.next();
        if (step.done) search.endsEarly = step.value !== null;
        if (stopwatch() >= question.readUntil) break;
      }
    } catch (error) {
      this.searches.delete(question.eventId);
      throw error;
    }
    return search.endsEarly;
  }

  private async searchFor(tx: Session, question: DataQuestion): Promise<Search | null> {
    const filter = await findFilter(tx, question.filter);
    const window = filter && resolveWindow(filter.definition.window, question.anchor);
    const collection = filter && (await this.records.collectionIn(tx, filter.collectionId));
    if (!window || isHeld(window) || !collection) return null;
    const version = JSON.stringify([collection.id, collection.revision, filter.definition.window]);
    const known = this.searches.get(question.eventId);
    const isUnderWay = known?.endsEarly === null && stopwatch() - known.startedAt < SEARCH_MS;
    if (known && (known.version === version || isUnderWay)) return known;
    const steps = searchForEnd(this.records, collection, window, question.now, () => search.tx);
    const search: Search = { version, startedAt: stopwatch(), tx, steps, endsEarly: null };
    this.searches.set(question.eventId, search);
    return search;
  }
}
