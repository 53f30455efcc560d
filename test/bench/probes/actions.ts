import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exactlyOnce } from "../lib/exactly-once.js";
import { startReceiver } from "../lib/receiver.js";
import { withStore, type Store } from "../lib/store.js";
import { perSecond, until } from "../lib/timing.js";
import {
  accepted,
  countEvents,
  hasUnfinished,
  openDuly,
  storeBacklog,
} from "../subjects/duly-library.js";

/** Each kind of action, set up to note the scheduled time of every event that it gets. */
const KINDS = {
  async function() {
    const seen: string[] = [];
    const note = ({ scheduled }: { scheduled: string }) => void seen.push(scheduled);
    return { tasks: { note }, action: { task: "note" }, take: () => seen.splice(0), close() {} };
  },

  async file({ folder }: Store) {
    const [tasks, log] = [join(folder, "tasks"), join(folder, "log")];
    mkdirSync(tasks);
    writeFileSync(
      join(tasks, "note.mjs"),
      `import { appendFileSync } from "node:fs";
       export default (event) => appendFileSync(${JSON.stringify(log)}, event.scheduled + "\\n");`,
    );
    const take = () => {
      const lines = readFileSync(log, "utf8").trim().split("\n");
      writeFileSync(log, "");
      return lines;
    };
    return { tasks, action: { task: "note" }, take, close() {} };
  },

  async webhook() {
    const seen: string[] = [];
    const { url, close } = await startReceiver((request, response) => {
      let body = "";
      request.on("data", (chunk) => (body += chunk));
      request.on("end", () => {
        seen.push(JSON.parse(body).data.scheduled);
        response.end();
      });
    });
    return { tasks: {}, action: { webhook: { url } }, take: () => seen.splice(0), close };
  },
};

interface Options {
  url: string | null;
  kind: keyof typeof KINDS;
  overlap: "QUEUE" | "ALLOW";
  count: number;
  times: number;
}

export default function run({ url, kind, overlap, count, times }: Options) {
  return withStore(url, async (store) => {
    const { tasks, action, take, close } = await KINDS[kind](store);
    const duly = await openDuly(store, { tasks, allowHosts: ["127.0.0.1"] });
    const rates: number[] = [];
    while (rates.length <= times) {
      const name = `backlog-${rates.length}`;
      await storeBacklog(duly, count, { name, action, overlap });
      const rate = await perSecond(count, async () => {
        await accepted(duly.client.resumeSchedule({ name }));
        await until("the backlog", async () => !(await hasUnfinished(duly)), 20);
      });
      const handled = exactlyOnce(count);
      take().forEach(handled.add);
      handled.verify();
      if (overlap === "QUEUE") assert.deepEqual(handled.keys, handled.keys.toSorted());
      assert.equal(await countEvents(duly, { schedule: name, status: ["SUCCEEDED"] }), count);
      rates.push(rate);
    }
    await duly.close();
    close();
    // The first round is the warm-up.
    return rates.slice(1);
  });
}
