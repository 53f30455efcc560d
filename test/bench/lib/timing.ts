import { setTimeout as sleep } from "node:timers/promises";

export { sleep };

/** Interpolates between the two nearest values. */
export function percentile(values: number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * fraction;
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (above - below) * (position % 1);
}

export const median = (values: number[]) => percentile(values, 0.5);

export async function millisecondsOf(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export const perSecond = async (count: number, work: () => unknown) =>
  (count * 1000) / (await millisecondsOf(work));

/** Takes samples one after another; past three, it stops early once ten seconds are spent. */
export async function repeat<T>(times: number, sample: () => Promise<T>): Promise<T[]> {
  const deadline = performance.now() + 10_000;
  const samples: T[] = [];
  while (samples.length < times && (samples.length < 3 || performance.now() < deadline)) {
    samples.push(await sample());
  }
  return samples;
}

export async function until(what: string, isDone: () => boolean | Promise<boolean>, pollMs = 2) {
  const deadline = performance.now() + 180_000;
  while (!(await isDone())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(pollMs);
  }
}

export const range = (length: number, from = 0) => Array.from({ length }, (_, i) => from + i);

export const slices = <T>(items: T[], size: number) =>
  range(Math.ceil(items.length / size)).map((i) => items.slice(i * size, (i + 1) * size));

export const iso = (milliseconds: number) => new Date(milliseconds).toISOString();

/** Three samples of this process's share of one core, in percent. */
export function idleShares(sampleMs: number) {
  return repeat(3, async () => {
    const before = process.cpuUsage();
    const milliseconds = await millisecondsOf(() => sleep(sampleMs));
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 10 / milliseconds;
  });
}
