// Finds schedules by any part of a name or description. Neither database knows the case of letters
// outside ASCII here, so this reads the schedules a slice at a time and compares them itself.
import { yieldEventLoop } from "../../base/slices.js";
import type { PageRequest } from "../../base/page.js";
import type { Session } from "../../db/session.js";
import type { Definition } from "../model.js";
import { matching, type ScheduleWhere } from "./schedules.js";

const ROWS_PER_SLICE = 1000;

/** The matching names, in order. */
export async function searchNames(
  session: Session,
  where: ScheduleWhere,
  search: string,
  { after, limit }: PageRequest<[string]>,
): Promise<string[]> {
  const wanted = fold(search);
  const query = matching(session, where)
    .select(["name", "definition"])
    .orderBy("name")
    .limit(ROWS_PER_SLICE);
  const names: string[] = [];
  for (let last = after?.[0]; names.length < limit; await yieldEventLoop()) {
    const rows = await (last === undefined ? query : query.where("name", ">", last)).execute();
    for (const { name, definition } of rows) {
      const { description } = JSON.parse(definition) as Definition;
      if (fold(name).includes(wanted) || fold(description ?? "").includes(wanted)) names.push(name);
    }
    last = rows[ROWS_PER_SLICE - 1]?.name;
    if (last === undefined) break;
  }
  return names.slice(0, limit);
}

/** Upper case, since it also joins ß with ss, and the two forms of sigma. */
function fold(text: string): string {
  return text.normalize().toUpperCase();
}
