/** The default export of each file in `workloads/`. */
export interface Workload {
  name: string;
  title: string;
  /** Runs only when it is named, or with `--all`. */
  long?: boolean;
  /** Throws unless all the work was done, once. */
  run(context: Context): Promise<Row[]>;
}

export interface Context {
  postgresUrl: string | null;
  /** From `--earlier`. Without it, the rows that compare with one are left out. */
  earlier: Release | null;
  /** Small sizes, to check that the workload runs. Its figures mean little. */
  quick: boolean;
}

export interface Release {
  label: string;
  /** The folder that holds its `dist/`. */
  root: string;
}

export interface Row {
  measure: string;
  subject: string;
  unit: string;
  samples: number[];
  better: "higher" | "lower";
  /** The subject, under the same measure, to take the ratio against. */
  baseline?: string;
  /** "≥ 2×" is judged against the ratio and "< 1000 ms" against the median. */
  target?: string;
}
