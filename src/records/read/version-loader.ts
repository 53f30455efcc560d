import DataLoader from "dataloader";
import type { Database } from "../../db/database.js";
import { SLICE_ROWS, slicesOf, yieldEventLoop } from "../slices.js";
import { type Revision, areWhole } from "./version-reads.js";

/** A read outlived the versions that it needed, and would have come out incomplete. */
export class VersionsRemoved extends Error {
  override readonly name = "VersionsRemoved";

  constructor() {
    super("The records were deleted or replaced while they were being read. Read them again.");
  }
}

/**
 * Gathers the reads of one turn of the event loop into as few queries as keep each one short. So
 * a list of lists makes no query for each row, and a long scan yields between its slices.
 */
export function versionLoader<Request extends Revision, Result>(
  db: Database,
  rowsOf: (request: Request) => number,
  read: (requests: Request[]) => Promise<Result[]>,
): (request: Request) => Promise<Result> {
  const readAll = async (requests: readonly Request[]): Promise<(Result | Error)[]> => {
    const results: Result[] = [];
    for (const slice of slicesOf(requests, 2 * SLICE_ROWS, rowsOf)) {
      if (results.length > 0) await yieldEventLoop();
      results.push(...(await read(slice)));
    }
    // Checked afterwards: a revision that is whole now was whole during the read.
    const whole = await areWhole(db.read, requests);
    return results.map((result, index) => (whole[index] ? result : new VersionsRemoved()));
  };
  const loader = new DataLoader(readAll, {
    cache: false,
    batchScheduleFn: (dispatch) => setImmediate(dispatch),
  });
  return (request) => loader.load(request);
}
