import DataLoader from "dataloader";
import pLimit from "p-limit";
import type { Dialect } from "../../db/engine.js";
import type { Environment } from "../environment.js";
import { slicesOf, yieldEventLoop } from "../../base/slices.js";
import { SLICE_ROWS } from "../slice-sizes.js";
import { type Revision, areWhole } from "../store/version-reads.js";
import type { View } from "./view.js";

/** Queries at once, for all readers together. PostgreSQL's other connections stay free. */
const QUERIES_AT_ONCE: Record<Dialect, number> = { sqlite: 1, postgres: 3 };

/** A read outlived the versions that it needed, and would have come out incomplete. */
export class VersionsRemoved extends Error {
  override readonly name = "VersionsRemoved";

  constructor() {
    super("The records were deleted or replaced while they were being read. Read them again.");
  }
}

export type ReadRequest = Revision & Pick<View, "snapshotId">;

/**
 * Gathers reads into as few queries as keep each one short, so a list of lists makes no query for
 * each row. The queries wait in one queue, with other work let in before each, so that no number
 * of scans at once can stall the server.
 */
export class VersionLoaders {
  private readonly queue;

  constructor(private readonly environment: Environment) {
    this.queue = pLimit(QUERIES_AT_ONCE[environment.db.dialect]);
  }

  /** `rowsOf` weighs a request in rows of ordinary size. */
  create<Request extends ReadRequest, Result>(
    rowsOf: (request: Request) => number,
    read: (requests: Request[]) => Promise<Result[]>,
  ): (request: Request) => Promise<Result> {
    const readGroup = async (requests: Request[]): Promise<(Result | VersionsRemoved)[]> => {
      await yieldEventLoop();
      const results = await read(requests);
      // Checked afterwards: a revision that is whole now was whole during the read.
      const whole = await this.areWhole(requests);
      return results.map((result, index) => (whole[index] ? result : new VersionsRemoved()));
    };
    // Each request is answered when its own group is read, and not after the last group.
    const plan = async (requests: readonly Request[]): Promise<Promise<Result>[]> =>
      [...slicesOf(requests, SLICE_ROWS, rowsOf)].flatMap((group) => {
        const reading = this.queue(readGroup, group);
        return group.map(async (_, index) => {
          const result = (await reading)[index] as Result | VersionsRemoved;
          if (result instanceof VersionsRemoved) throw result;
          return result;
        });
      });
    const loader = new DataLoader(plan, {
      cache: false,
      batchScheduleFn: (dispatch) => setImmediate(dispatch),
    });
    return async (request) => loader.load(request);
  }

  /** One request at once and on its own, for a read that does not run on the server's thread. */
  async readAlone<Request extends ReadRequest, Result>(
    request: Request,
    read: (requests: Request[]) => Promise<Result[]>,
  ): Promise<Result> {
    const [result] = await read([request]);
    const [isWhole] = await this.areWhole([request]);
    if (isWhole) return result as Result;
    throw new VersionsRemoved();
  }

  private async areWhole(requests: readonly ReadRequest[]): Promise<boolean[]> {
    const { db, dependents } = this.environment;
    const whole = await areWhole(db.read, requests);
    const ids = requests.flatMap(({ snapshotId }, index) =>
      whole[index] ? [] : (snapshotId ?? []),
    );
    if (ids.length === 0) return whole;
    const remaining = await dependents.remaining(db.read, ids);
    return requests.map(({ snapshotId = "" }, index) => whole[index] || remaining.has(snapshotId));
  }
}
