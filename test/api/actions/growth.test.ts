import { expect, test, vi } from "vitest";
import { folderWith } from "../../actions/task/support.js";
import { minute } from "../../support/harness.js";
import { SECRET } from "../../support/receiver.js";
import { receiverAnswering, SOON, startWithLog } from "./support.js";

const MIB = 2 ** 20;

test("a task that fills its process is logged, counted and alerted, and one large run is not", async () => {
  const receiver = await receiverAnswering();
  const tasks = folderWith({
    "hoard.mjs": "const kept = []; export default () => void kept.push(Buffer.alloc(24 << 20, 1))",
    "spike.mjs": `let runs = 0, input;
      export default () => { if (++runs === 3) input = Buffer.alloc(100 << 20, 1); return input?.length }`,
  });
  const notify = { notify: receiver.url, notifySecret: SECRET };
  const duly = await startWithLog({ tasks, taskMemoryBytes: 256 * MIB, ...notify });
  for (const task of ["hoard", "spike"])
    await duly.save(task, { task }, { cadence: { every: "1m" } });
  await duly.advance(minute(9));

  const logged = duly.log.lines.filter(({ message }) => /keeps growing/.test(message));
  expect(logged.length).toBeGreaterThan(1);
  const metrics = await (await duly.fetch(new Request("http://localhost/metrics"))).text();
  expect(metrics).toContain(`duly_task_growing_total{task="hoard"} ${logged.length}\n`);
  expect(metrics).toContain(`duly_task_growing_total{task="spike"} 0\n`);

  await vi.waitFor(() => expect(receiver.deliveries).toHaveLength(1), SOON);
  const { type, data, text } = receiver.deliveries[0].body;
  expect(type).toBe("duly.task.growing");
  expect(Math.abs(data.residentGrowthPerRun / MIB - 24)).toBeLessThan(8);
  expect(data.command).toMatch(/^duly check \S+hoard\.mjs --cycles \d+ --allowed-bytes 0 /);
  expect(text).toMatch(/^Task "hoard" keeps growing: Resident growth of .* MiB a run/);
});
