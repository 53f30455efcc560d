// Notices a task whose process grows with every run. The pool replaces a full process, which would
// otherwise hide the leak. Resident size includes uncollected garbage, so only `duly check` can be sure.
import { relative } from "node:path";
import { grouped } from "../../base/limits.js";
import { shellQuoted } from "../../base/shell.js";

const MIB = 1024 ** 2;
/** What the suggested check may let the task keep, well under a check's memory cap. */
const CHECK_BUDGET_BYTES = 512 * MIB;
const USUAL_CYCLES = 50;

export interface Growth {
  task: string;
  runs: number;
  residentBytes: number;
  residentGrowthPerRun: number;
  /** The `duly check` that would find the holder. */
  command: string;
  message: string;
}

/** One process's resident size: when its file had loaded, and after its first and last two runs. */
export class ResidentSizes {
  private runs = 0;
  private first = 0;
  private previous = 0;
  private last: number;

  constructor(private readonly loaded: number) {
    this.last = loaded;
  }

  add(bytes: number): void {
    if (++this.runs === 1) this.first = bytes;
    [this.previous, this.last] = [this.last, bytes];
  }

  /** Describes the growth of a full process. Null if its last run alone filled it, as a large input would. */
  growth(task: string, file: string): Growth | null {
    const { runs, loaded, first, previous, last } = this;
    if (runs < 2 || last <= first || previous - loaded < (last - loaded) / 3) return null;
    // The first run also loads and compiles what the task needs.
    const perRun = Math.round((last - first) / (runs - 1));
    // A check runs the task twice its cycles, and ten times more.
    const affordable = Math.floor((CHECK_BUDGET_BYTES / perRun - 10) / 2);
    const cycles = Math.max(1, Math.min(USUAL_CYCLES, affordable));
    const command = `duly check ${pathWord(file)} --cycles ${cycles} --allowed-bytes 0 --measure heap-and-buffers`;
    const message = `Resident growth of ${roughly(perRun)} a run filled its process in ${grouped(runs)} runs, so it was replaced. To find the holder: ${command}`;
    return { task, runs, residentBytes: last, residentGrowthPerRun: perRun, command, message };
  }
}

function pathWord(file: string): string {
  const nearby = relative(process.cwd(), file);
  const path = /^[.-]/.test(nearby) ? file : nearby;
  return /^[\w./-]+$/.test(path) ? path : shellQuoted(path);
}

function roughly(bytes: number): string {
  return bytes >= MIB ? `${(bytes / MIB).toFixed(1)} MiB` : `${grouped(bytes)} bytes`;
}
