/** Real milliseconds, also under a manual clock. */
export interface Timing {
  /** A write in slices that has been silent this long may be undone by the next writer. */
  lease: number;
  /** How long a writer waits for one other. Longer than a lease, so it outlasts a killed one. */
  patience: number;
  /** How long a replaced version stays for the readers that began before it was replaced. */
  grace: number;
}

export const TIMING: Timing = { lease: 5000, patience: 10_000, grace: 60_000 };
