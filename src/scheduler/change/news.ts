// Gathers what one transaction did to the triggers of schedules that others come after, and turns
// it into rechecks for those followers.
import type { Session } from "../../db/session.js";
import { FIRST_INSTANT } from "../../time/instant.js";
import { topicOf } from "../decide/after.js";
import type { Schedule, TimeRange } from "../model.js";
import { findLinks } from "../store/followers.js";
import type { Recheck } from "../store/obstacles.js";

export class LeaderNews {
  private readonly byLeader = new Map<string, Omit<Recheck, "schedule_id">[]>();

  get isEmpty(): boolean {
    return this.byLeader.size === 0;
  }

  /**
   * Notes news of a leader's triggers. Only a success makes a follower's failed event pending
   * again, so that it does not fail twice for one cause.
   */
  add(
    leader: Schedule,
    { first, last }: TimeRange,
    { isSuccess = false }: { isSuccess?: boolean } = {},
  ): void {
    if (!leader.isFollowed) return;
    const news = this.byLeader.get(leader.name) ?? [];
    this.byLeader.set(leader.name, news);
    // With `coverFrom`, a run stands for all the triggers before it too.
    const first_at = leader.definition.coverFrom === null ? first : FIRST_INSTANT;
    // News other than a success is joined into one range. A recheck that is too wide does no harm,
    // unless it makes failed events pending again.
    const joined = isSuccess ? undefined : news.find(({ revives }) => !revives);
    if (joined) {
      joined.first_at = Math.min(joined.first_at, first_at);
      joined.last_at = Math.max(joined.last_at, last);
    } else
      news.push({
        topic: topicOf(leader.name),
        first_at,
        last_at: last,
        revives: Number(isSuccess),
      });
  }

  async takeRechecks(tx: Session): Promise<Recheck[]> {
    if (this.isEmpty) return [];
    const links = await findLinks(tx, [...this.byLeader.keys()]);
    const rechecks = links.flatMap(({ leader, follower_id }) =>
      (this.byLeader.get(leader) ?? []).map((news) => ({ ...news, schedule_id: follower_id })),
    );
    this.byLeader.clear();
    return rechecks;
  }
}
