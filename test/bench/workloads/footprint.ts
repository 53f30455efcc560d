import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { againstBestPeer, duly, peers, type Contender, type Result } from "../lib/contenders.js";
import { startProbe } from "../lib/probe.js";
import { serve } from "../lib/serve.js";
import { withStore, type Store } from "../lib/store.js";
import { sleep } from "../lib/timing.js";
import type { Workload } from "../lib/workload.js";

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
  start: serve,
});

export default {
  name: "footprint",
  title: "A new process on a database that is already set up",
  async run(context) {
    const [times, idleMs] = context.quick ? [1, 200] : [7, 1500];
    const startUp: Result[] = [];
    const memory: Result[] = [];
    for (const { contender, start } of [
      ...duly(context).map(asLibrary),
      ...duly(context).map(asCommand),
      ...peers(context).map(asLibrary),
    ]) {
      const milliseconds: number[] = [];
      const megabytes: number[] = [];
      await withStore(contender.url, async (store) => {
        await (await start(store)).stop();
        while (milliseconds.length < times) {
          const began = performance.now();
          const { pid, stop } = await start(store);
          milliseconds.push(performance.now() - began);
          await sleep(idleMs);
          megabytes.push(residentMegabytes(pid));
          await stop();
        }
      });
      startUp.push({ ...contender, samples: milliseconds });
      memory.push({ ...contender, samples: megabytes });
    }
    const target = () => "≤ 1.7×";
    return [
      ...againstBestPeer(
        { measure: "Start to ready", unit: "ms", better: "lower" },
        startUp,
        target,
      ),
      ...againstBestPeer({ measure: "Idle memory", unit: "MB", better: "lower" }, memory, target),
    ];
  },
} satisfies Workload;
