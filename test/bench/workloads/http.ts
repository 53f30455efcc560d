import assert from "node:assert/strict";
import { Pool } from "undici";
import { startProbe } from "../lib/probe.js";
import { serve } from "../lib/serve.js";
import { withStore } from "../lib/store.js";
import { perSecond, range } from "../lib/timing.js";
import type { Workload } from "../lib/workload.js";

const CONNECTIONS = 16;
const REQUEST = {
  path: "/graphql",
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify({
    query: `query ($input: CatchUpInput!) {
      catchUp(input: $input) { ... on CatchUpPlan { events { scheduled actual } skipped } }
    }`,
    variables: {
      input: { mode: "replay", triggers: [10, 20], pause: 5, resume: 25, interval: 10 },
    },
  }),
};
const events = [10, 20, 30].map((scheduled) => ({ scheduled, actual: Math.max(scheduled, 25) }));
const REPLY = JSON.stringify({ data: { catchUp: { events, skipped: [] } } });

async function requestsPerSecond(origin: string, each: number) {
  const pool = new Pool(origin, { connections: CONNECTIONS });
  const ask = async () => {
    for (const _ of range(each))
      assert.equal(await (await pool.request(REQUEST)).body.text(), REPLY);
  };
  return perSecond(each * CONNECTIONS, () => Promise.all(range(CONNECTIONS).map(ask))).finally(() =>
    pool.close(),
  );
}

export default {
  name: "http",
  title: `The catchUp dry run over HTTP, on ${CONNECTIONS} connections`,
  run: ({ quick }) =>
    withStore(null, async (store) => {
      const [times, each] = quick ? [1, 30] : [5, 400];
      const duly = await serve(store);
      const yoga = await startProbe<string>("bare-yoga", {});
      const ours: number[] = [];
      const theirs: number[] = [];
      try {
        // They alternate, so that a change in the machine's load touches both.
        for (const _ of range(times + 1)) {
          ours.push(await requestsPerSecond(duly.origin, each));
          theirs.push(await requestsPerSecond(yoga.result, each));
        }
      } finally {
        await Promise.all([duly.stop(), yoga.stop()]);
      }
      const shared = { measure: "Requests", unit: "/s", better: "higher" } as const;
      const baseline = "Bare Yoga";
      // The first round is the warm-up.
      return [
        { ...shared, subject: "Duly", samples: ours.slice(1), baseline, target: "≥ 0.8×" },
        { ...shared, subject: baseline, samples: theirs.slice(1) },
      ];
    }),
} satisfies Workload;
