import { setTimeout as sleep } from "node:timers/promises";
import type { Server } from "../support/process.js";
import type { Account } from "./evidence.js";

const AT_REST = `{
  schedules(state: ACTIVE) { totalCount }
  events(where: { status: [PENDING, RUNNING] }) { totalCount }
}`;

/**
 * Waits for the last trigger and event, for as long as they get fewer: a group's backlog drains at
 * its own pace. What is left after that is for the checker to report.
 */
export async function comeToRest(server: Server, patienceMs: number) {
  let [fewest, deadline] = [Infinity, Infinity];
  while (fewest > 0 && Date.now() < deadline) {
    const { schedules, events } = await server.query(AT_REST);
    const left = schedules.totalCount + events.totalCount;
    if (left < fewest) [fewest, deadline] = [left, Date.now() + patienceMs];
    await sleep(250);
  }
}

/** Reads all that Duly says of a schedule, through the public API. */
export async function readAccount(server: Server, name: string): Promise<Account> {
  const read = async (selection: string, after?: string) => {
    const variables = selection.includes("$after") ? ", $after: String" : "";
    const query = `query ($name: String!${variables}) { schedule(name: $name) { ${selection} } }`;
    return (await server.query(query, { name, after })).schedule;
  };
  const all = async (list: string, fields: string, after?: string) => {
    const { page } = await read(
      `page: ${list}(first: 1000, after: $after) {
        nodes { ${fields} }
        pageInfo { hasNextPage endCursor }
      }`,
      after,
    );
    const { hasNextPage, endCursor } = page.pageInfo;
    return [...page.nodes, ...(hasNextPage ? await all(list, fields, endCursor) : [])];
  };
  return {
    ...(await read("tally { onTime replayed skipped undecided }")),
    triggers: await all("triggers", "scheduled outcome skipReason event { id }"),
    events: await all(
      "events",
      "id scheduled origin status attempts { number startedAt error httpStatus }",
    ),
  };
}
