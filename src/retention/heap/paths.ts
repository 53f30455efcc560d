import { type Step, StepNamer } from "./steps.js";
import type { Vocabulary } from "./vocabulary.js";
import type { Walk } from "./walk.js";

const LONGEST_FOLD = 4;
const DEEPEST = 200;
const LONGEST_PRINTED = 16;

/** A path by its wording. All objects that are held in the same way share one, across snapshots. */
export class Path {
  readonly children = new Map<string, Path>();
  readonly depth: number;
  /** How many of the last steps repeat, as the links of a list do. */
  private repeats = 0;

  constructor(
    readonly parent: Path | null = null,
    readonly step: Step = { text: "", named: false },
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  extend(step: Step): Path {
    if (this.depth >= DEEPEST) return this;
    let child = this.children.get(step.text);
    if (!child) {
      child = new Path(this, step).folded();
      this.children.set(step.text, child);
    }
    return child;
  }

  lines(): string[] {
    const lines = this.allLines();
    if (lines.length === 0) return ["[held by Node]"];
    if (lines.length <= LONGEST_PRINTED) return lines;
    return [...lines.slice(0, LONGEST_PRINTED / 2), "…", ...lines.slice(1 - LONGEST_PRINTED / 2)];
  }

  private allLines(): string[] {
    if (!this.parent) return [];
    const note = this.repeats > 1 ? `, the last ${this.repeats} steps repeated` : ", repeated";
    return [...this.parent.allLines(), this.step.text + (this.repeats > 0 ? note : "")];
  }

  /** A path that ends in the same steps twice over is the path that ends in them once. */
  private folded(): Path {
    const tail: Path[] = [this];
    while (tail.length < 2 * LONGEST_FOLD && tail.at(-1)!.parent) tail.push(tail.at(-1)!.parent!);
    for (let period = 1; 2 * period <= tail.length; period++) {
      const isRepeat = tail
        .slice(0, period)
        .every((path, at) => path.step.text === tail[at + period]!.step.text);
      if (!isRepeat) continue;
      tail[period]!.repeats = period;
      return tail[period]!;
    }
    return this;
  }
}

export interface Location {
  path: Path;
  /** The last variable, property or collection on the path that outlived the whole check. */
  holder: Path;
  /** Whether the path has gone past its holder. */
  settled: boolean;
}

/** Finds where an object of one snapshot is held. `isOld` says which objects outlived the check. */
export function locator(
  root: Path,
  walk: Walk,
  vocabulary: Vocabulary,
  isOld: (node: number) => boolean,
): (node: number) => Location {
  const namer = new StepNamer(walk, vocabulary);
  const locations = Array.from<Location | undefined>({ length: walk.heap.nodeCount });
  const start: Location = { path: root, holder: root, settled: false };

  function descend(from: Location, node: number): Location {
    const step = namer.stepTo(node);
    if (step === null) return from;
    const path = from.path.extend(step);
    if (isOld(node)) return { path, holder: path, settled: false };
    return { path, holder: step.named && !from.settled ? path : from.holder, settled: true };
  }

  // A loop, since a linked list is as deep as it is long.
  return (node) => {
    const pending: number[] = [];
    let at = node;
    for (; at >= 0 && !locations[at]; at = walk.parent[at]!) pending.push(at);
    let location = at >= 0 ? locations[at]! : start;
    while (pending.length > 0) {
      const next = pending.pop()!;
      location = locations[next] = descend(location, next);
    }
    return location;
  };
}
