import { stored } from "../../support/stored.js";
import { besideLoad } from "../lib/beside.js";
import { clientOf, createSchedules, insertEvents, insertMany, quiet } from "../lib/history.js";
import { sleep, until } from "../lib/timing.js";
import type { Workload } from "../lib/workload.js";

const EVENTS_PER_EDIT = 150;
const KEEP_MS = 90 * 86_400_000;

export default {
  name: "pruning",
  title:
    "A one-second schedule beside --keep 90d, on events whose payload was edited after every 150",
  run: (context) =>
    besideLoad(context, {
      subject: "Events",
      size: 90_000,
      args: ["--keep", "90d"],
      async prepare(db, size) {
        const edits = Math.ceil(size / EVENTS_PER_EDIT);
        await createSchedules(db, [quiet("edited")]);
        await insertMany(db, "event_inputs", edits, {
          schedule_id: 1,
          revision: "n + 1",
          payload: "cast(n as text)",
        });
        await stored(db, `update {schedules} set inputs_revision = ${edits}`);
        await insertEvents(db, size, Math.floor(KEEP_MS / size), {
          revision: `n / ${EVENTS_PER_EDIT} + 1`,
        });
        // One more event grows old just after the start, so its removal shows the next whole pass.
        const time = Date.now() - KEEP_MS + 30_000;
        await insertEvents(db, 1, 1, {
          scheduled: time,
          finished_at: time,
          serial: 1,
          origin: "'MANUAL'",
        });
      },
      async load(server) {
        const client = clientOf(server);
        const oldest = async () =>
          (await client.events({ where: { schedule: "edited" }, first: 20 })).nodes;
        await until(
          "a pass of pruning",
          async () => (await oldest()).every(({ origin }) => origin !== "MANUAL"),
          500,
        );
        // The payloads come after the events.
        await sleep(3000);
      },
    }),
} satisfies Workload;
