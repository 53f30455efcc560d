import DataLoader from "dataloader";
import { GraphQLError } from "graphql";
import pLimit, { type LimitFunction } from "p-limit";
import type { Caller } from "../access/caller.js";
import { LIMITS } from "../base/limits.js";
import { slicesOf } from "../base/slices.js";
import type { Services } from "../app/services.js";
import { stopwatch } from "../time/clock.js";
import { ReplyBudget, type ReplyMemory } from "./reply-budget.js";
import { StoredJson } from "./stored-json.js";
import { inTurn, turnOfLargeReply } from "./turns.js";

/** How long the costly steps of one reply may take in all. */
const WORK_BUDGET_MS = 10_000;
/** For rows whose selection is not looked at, such as a summary's. */
const USUAL_FIELDS = 5;

/** What one request's resolvers share. */
export class Context {
  /** The variables that had a list over the limit, each with the path to that list inside it. */
  readonly longLists = new Map<string, string>();
  private workMs = 0;
  private outOfTime: GraphQLError | undefined;
  private steps: LimitFunction | undefined;
  private loaders: Map<string, DataLoader<unknown, unknown>> | undefined;
  private budget: ReplyBudget;

  constructor(
    readonly services: Services,
    readonly caller: Caller,
    private readonly memory: ReplyMemory = { bytes: 0 },
  ) {
    this.budget = new ReplyBudget(memory);
  }

  /** Counts rows into the reply, and throws once it is too large. */
  countRows = (rows: number, fieldsOfEach = USUAL_FIELDS): void =>
    this.budget.countRows(rows, fieldsOfEach);

  /** Counts stored text into the reply. A few rows of it can be larger than many of anything else. */
  countBytes = (bytes: number): void => this.budget.countBytes(bytes);

  /** Call it before each step that adds to the reply. It throws if the reply was refused meanwhile. */
  giveWay = async (): Promise<void> => {
    this.countBytes(0);
    if (!this.budget.isSmall) await turnOfLargeReply();
    this.countBytes(0);
  };

  /** Counts stored JSON into the reply, and returns it as a value of the JSON scalar. */
  readJson = (text: string): StoredJson | null => {
    this.countBytes(Buffer.byteLength(text));
    return text === "null" ? null : new StoredJson(text);
  };

  /**
   * Runs a costly step, such as a long read or a preview. A request's steps run one at a time, with
   * the scheduler's loops between them, until its budget is spent. A step must not wait for another.
   */
  work = <Result>(step: () => Result | Promise<Result>): Promise<Result> =>
    (this.steps ??= pLimit(1))(async () => {
      await this.giveWay();
      if (this.workMs > WORK_BUDGET_MS) {
        throw (this.outOfTime ??= new GraphQLError(
          `The request is over its budget of ${WORK_BUDGET_MS / 1000} seconds of work. Ask for fewer counts and previews at a time, or narrow them.`,
          { extensions: { code: "TOO_MUCH_WORK" } },
        ));
      }
      return inTurn(async () => {
        const startedAt = stopwatch();
        try {
          return await step();
        } finally {
          this.workMs += stopwatch() - startedAt;
        }
      });
    });

  /** Each message of a subscription is a reply of its own. */
  beginReply = (): void => {
    this.endReply();
    this.budget = new ReplyBudget(this.memory);
    this.workMs = 0;
  };

  /** The server calls this once the reply has been sent, or never will be. */
  endReply = (): void => this.budget.release();

  /**
   * Gathers the calls of one tick that share `name` into one `fetch`, so `name` must cover all
   * else that `fetch` depends on. Nothing is cached: a later mutation may have changed it.
   */
  load = <Key, Value>(
    name: string,
    key: Key,
    fetch: (keys: Key[]) => Promise<Value[]>,
  ): Promise<Value> => {
    this.loaders ??= new Map();
    let loader = this.loaders.get(name) as DataLoader<Key, Value> | undefined;
    if (!loader) {
      const batch = async (keys: readonly Key[]): Promise<Value[]> => {
        this.loaders?.delete(name);
        const distinct = [...new Set(keys)];
        const values = await fetch(distinct);
        const byKey = new Map(distinct.map((each, index) => [each, values[index] as Value]));
        return keys.map((each) => byKey.get(each) as Value);
      };
      this.loaders.set(name, (loader = new DataLoader(batch, { cache: false })));
    }
    return loader.load(key);
  };

  /**
   * Like `load`, for lists of up to `limit` rows each. It fetches a share at a time and stops once
   * the reply must be too large, so that 1,000 full pages are never in memory.
   */
  loadLists = <Key, Item>(
    name: string,
    key: Key,
    limit: number,
    fetch: (keys: Key[]) => Promise<Item[][]>,
  ): Promise<Item[]> =>
    this.load(name, key, async (keys) => {
      const share = Math.ceil(LIMITS.replyRows / 2 / limit);
      const lists: Item[][] = [];
      let rows = 0;
      for (const some of slicesOf(keys, share)) {
        this.countRows(0);
        for (const list of await fetch(some)) {
          lists.push(list);
          // The last row of a full list only tells that there is another page.
          rows += Math.min(list.length, limit - 1);
        }
        if (rows > LIMITS.replyRows) this.countRows(rows);
      }
      return lists;
    });
}
