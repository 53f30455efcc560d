import { LRUCache } from "lru-cache";
import {
  DAY,
  HOUR,
  MINUTE,
  SECOND,
  dateOf,
  epochDayOf,
  MODEL_YEARS,
  shapeOfYear,
} from "./calendar.js";

/** A span of time, [from, to), in which a zone's clocks are `offset` ahead of UTC. */
export interface OffsetSpan {
  readonly from: number;
  readonly to: number;
  readonly offset: number;
}

/** Offsets are read from Intl one block at a time, and kept. */
const BLOCK = 96 * DAY;
/** No zone has changed its clocks and changed them back within this time. */
const PROBE = 3 * DAY;
/** No zone changed its clocks before this. */
const BEFORE_ANY_CHANGE = epochDayOf(1800, 1, 1) * DAY;
/** From here on every zone follows a yearly rule, so its changes repeat with the calendar. */
export const ONLY_YEARLY_RULES = epochDayOf(2100, 1, 1) * DAY;
const ALWAYS_UTC: OffsetSpan = { from: -Infinity, to: Infinity, offset: 0 };

class ZoneOffsets {
  private readonly format: Intl.DateTimeFormat;
  private readonly blocks = new Map<number, OffsetSpan[]>();

  constructor(timeZone: string) {
    this.format = new Intl.DateTimeFormat("en-US", {
      timeZone,
      timeZoneName: "longOffset",
      second: "numeric",
    });
  }

  /** A far year is read from a model of its shape, which bounds both the cache and the time to fill it. */
  spanAt(instant: number): OffsetSpan {
    if (instant < BEFORE_ANY_CHANGE) {
      const { offset } = this.storedSpanAt(BEFORE_ANY_CHANGE);
      return { from: -Infinity, to: BEFORE_ANY_CHANGE, offset };
    }
    if (instant < ONLY_YEARLY_RULES) {
      const span = this.storedSpanAt(instant);
      return span.to <= ONLY_YEARLY_RULES ? span : { ...span, to: ONLY_YEARLY_RULES };
    }
    const { year } = dateOf(Math.floor(instant / DAY));
    const [start, end] = [epochDayOf(year, 1, 1) * DAY, epochDayOf(year + 1, 1, 1) * DAY];
    const shift = start - epochDayOf(MODEL_YEARS.get(shapeOfYear(year)) ?? NaN, 1, 1) * DAY;
    const { from, to, offset } = this.storedSpanAt(instant - shift);
    return { from: Math.max(start, from + shift), to: Math.min(end, to + shift), offset };
  }

  private storedSpanAt(instant: number): OffsetSpan {
    const block = Math.floor(instant / BLOCK);
    let spans = this.blocks.get(block);
    if (!spans) {
      spans = this.readBlock(block * BLOCK);
      this.blocks.set(block, spans);
    }
    for (const span of spans) if (instant < span.to) return span;
    throw new RangeError(`${instant} is not a time.`);
  }

  private readBlock(start: number): OffsetSpan[] {
    const end = start + BLOCK;
    const spans: OffsetSpan[] = [];
    let from = start;
    let offset = this.read(start);
    for (let probe = start + PROBE; probe <= end; probe += PROBE) {
      while (this.read(probe) !== offset) {
        const change = this.findChange(Math.max(from, probe - PROBE), probe, offset);
        spans.push({ from, to: change, offset });
        from = change;
        offset = this.read(change);
      }
    }
    if (from < end) spans.push({ from, to: end, offset });
    return spans;
  }

  /** The first second in (before, after] that no longer has `offset`. */
  private findChange(before: number, after: number, offset: number): number {
    let low = before / SECOND;
    let high = after / SECOND;
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (this.read(middle * SECOND) === offset) low = middle;
      else high = middle;
    }
    return high * SECOND;
  }

  private read(instant: number): number {
    const match = /GMT([+−-])(\d\d):(\d\d)(?::(\d\d))?/.exec(this.format.format(instant));
    if (!match) return 0;
    const [, sign, hours, minutes, seconds = 0] = match;
    const size = Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND;
    return sign === "+" ? size : -size;
  }
}

const zones = new LRUCache<string, ZoneOffsets>({ max: 1000 });

function offsetsOf(zone: string): ZoneOffsets {
  let offsets = zones.get(zone);
  if (!offsets) {
    offsets = new ZoneOffsets(zone);
    zones.set(zone, offsets);
  }
  return offsets;
}

export function isKnownZone(zone: string): boolean {
  try {
    if (zone !== "UTC") offsetsOf(zone);
    return true;
  } catch {
    return false;
  }
}

/** The span around an instant. It may end without a clock change: the next has the same offset. */
export function offsetSpanAt(zone: string, instant: number): OffsetSpan {
  // Intl's zone data costs megabytes to load, and UTC needs none of it.
  return zone === "UTC" ? ALWAYS_UTC : offsetsOf(zone).spanAt(instant);
}
