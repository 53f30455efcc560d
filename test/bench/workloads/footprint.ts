import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import {
  againstBestPeer,
  duly,
  earlierDuly,
  peers,
  type Contender,
  type Result,
} from "../lib/contenders.js";
import { startProbe } from "../lib/probe.js";
import { serve } from "../lib/serve.js";
import { withStores, type Store } from "../lib/store.js";
import { sleep } from "../lib/timing.js";
import type { Workload } from "../lib/workload.js";

/** What a process still does just after it is ready must not slow the next one. */
const SETTLE_MS = 100;

function residentMegabytes(pid: number): number {
  const kibibytes =
    process.platform === "linux"
      ? /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]
      : execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" });
  return (Number(kibibytes) * 1024) / 1e6;
}

const asLibrary = (contender: Contender) => ({
  contender,
  start: (store: Store) => startProbe("start", { ...contender, store }),
});
const asCommand = (contender: Contender) => ({
  contender: { ...contender, label: contender.label.replace("Duly", "duly serve") },
  start: (store: Store) => serve(store),
});

export default {
  name: "footprint",
  title: "A new process on a database that is already set up",
  async run(context) {
    const [times, idleMs] = context.quick ? [1, 200] : [7, 1500];
    const subjects = [
      ...duly(context).map(asLibrary),
      ...duly(context).map(asCommand),
      ...earlierDuly(context).map(asLibrary),
      ...peers(context).map(asLibrary),
    ];
    const startUp = subjects.map(({ contender }): Result => ({ ...contender, samples: [] }));
    const memory = structuredClone(startUp);
    const urls = subjects.map(({ contender }) => contender.url);
    await withStores(urls, async (stores) => {
      for (const [index, { start }] of subjects.entries())
        await (await start(stores[index])).stop();
      for (let turn = 0; turn < times; turn++) {
        // Each idles while the later ones start.
        const idling: Promise<void>[] = [];
        for (const [index, { start }] of subjects.entries()) {
          const began = performance.now();
          const { pid, stop } = await start(stores[index]);
          startUp[index].samples.push(performance.now() - began);
          const weigh = () => memory[index].samples.push(residentMegabytes(pid));
          idling.push(sleep(idleMs).then(weigh).then(stop));
          await sleep(SETTLE_MS);
        }
        await Promise.all(idling);
      }
    });
    return [
      ...againstBestPeer(
        { measure: "Start to ready", unit: "ms", better: "lower" },
        startUp,
        ({ url, root }) => (root ? undefined : url ? "≤ 1.5×" : "≤ 1.3×"),
      ),
      ...againstBestPeer(
        { measure: "Idle memory", unit: "MB", better: "lower" },
        memory,
        ({ root }) => (root ? undefined : "≤ 1.2×"),
      ),
    ];
  },
} satisfies Workload;
