// A server that believes itself on the real clock, and so runs its own loops, while the test says
// what that clock reads. Nothing calls the planner or the dispatcher but their own timers.
import { expect, onTestFinished, vi } from "vitest";
import { SteadyClock } from "../../src/time/steady-clock.js";
import { ok, START, startDuly } from "./harness.js";
import { job } from "./schedules.js";

const MINUTE = 60_000;
const SCHEDULES = `{ schedules { nodes { state resumesAt next } } }`;
const UNFINISHED = `{
  events(where: { status: [PENDING, RUNNING] }) { nodes { status schedule { state } } }
}`;

/** Its `advance` goes by whole minutes, and waits at each until the loops have nothing left to do. */
export async function startOnSteppedRealClock() {
  let now = Date.parse(START);
  const reading = vi.spyOn(SteadyClock.prototype, "now").mockImplementation(() => now);
  onTestFinished(() => reading.mockRestore());
  const duly = await startDuly({ clock: undefined });
  const isDue = (instant: string | null) => instant !== null && Date.parse(instant) <= now;
  let saves = 0;

  async function isQuiet() {
    // In this order: read side by side, the two could miss a trigger that is recorded between them.
    const { schedules } = await duly.graphql(SCHEDULES);
    const { events } = await duly.graphql(UNFINISHED);
    return (
      !schedules.nodes.some(({ state, resumesAt, next }) =>
        isDue(state === "ACTIVE" ? next : resumesAt),
      ) &&
      events.nodes.every(
        ({ status, schedule }) =>
          status === "PENDING" && ["PAUSED", "HELD"].includes(schedule.state),
      )
    );
  }

  async function stepTo(time: number) {
    now = time;
    if (await isQuiet()) return;
    // The planner's timer runs in true time. A save wakes it, which spares the test a second.
    const input = job({
      name: "alarm",
      cadence: { once: "2999-01-01T00:00:00Z" },
      description: `${saves++}`,
    });
    ok(await duly.client.saveSchedule({ input }));
    await expect.poll(isQuiet, { interval: 2 }).toBe(true);
  }

  async function advance(to: string, outage = false) {
    if (!outage) while (now + MINUTE < Date.parse(to)) await stepTo(now + MINUTE);
    await stepTo(Date.parse(to));
    return duly.client.clock() as any;
  }

  return { ...duly, advance };
}
