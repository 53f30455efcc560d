import { fileName, type LineFinder } from "../heap/source-lines.js";
import type { OpenHandle } from "../protocol.js";
import { HANDLE_KINDS, type HandleKind, type OpenHandles } from "../report.js";

/** What was open after a round: at once, and again once its heap snapshot was written. */
export type Census = [atOnce: OpenHandle[], later: OpenHandle[]];

const MOST_LINES_PER_KIND = 10;

/**
 * The net growth of each kind, split among the lines that opened them, largest first. The later
 * count gives the figure, since what was only closing is gone by then. But a slow snapshot lets a
 * pool's idle connections expire in one round and not in the next, so both counts must have grown.
 */
export function handleGrowth(before: Census, after: Census, lineOf: LineFinder): OpenHandles[] {
  const growthOf = (kind: HandleKind): OpenHandles[] => {
    const only = (handles: OpenHandle[]): OpenHandle[] => handles.filter((h) => h.kind === kind);
    if (only(after[0]).length <= only(before[0]).length) return [];
    const [was, is] = [only(before[1]), only(after[1])];
    const byLine = new Map<string | null, number>();
    const add = ({ at }: OpenHandle, count: number): void => {
      const line = at && lineOf(at.url, at.line, at.column);
      const openedAt = at && fileName(at.url) + (line ? `:${line}` : "");
      byLine.set(openedAt, (byLine.get(openedAt) ?? 0) + count);
    };
    for (const handle of is) add(handle, 1);
    for (const handle of was) add(handle, -1);

    const lines = [...byLine].filter(([openedAt]) => openedAt !== null).sort((a, b) => b[1] - a[1]);
    const found: OpenHandles[] = [];
    let left = is.length - was.length;
    for (const [openedAt, gained] of lines.slice(0, MOST_LINES_PER_KIND)) {
      const count = Math.min(gained, left);
      if (count <= 0) break;
      found.push({ kind, count, openedAt });
      left -= count;
    }
    return left > 0 ? [...found, { kind, count: left, openedAt: null }] : found;
  };
  return HANDLE_KINDS.flatMap(growthOf).sort((one, other) => other.count - one.count);
}
