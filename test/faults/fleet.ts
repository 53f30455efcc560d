import { setTimeout as sleep } from "node:timers/promises";
import { startCluster, type Cluster } from "../support/postgres-cluster.js";
import { Member } from "./member.js";
import { Producer } from "./producer.js";
import { promoteStandby } from "./promotion.js";
import { startProxy, type DatabaseProxy } from "./proxy.js";
import { randomFrom, type Random } from "./random.js";
import { runTrial } from "./trial.js";

const LEASE_MS = 30_000;
const CLOCK_SHIFTS_MS = [0, 60_000, -60_000];
/** The small ones run out of slots, and lend them. */
const CONCURRENCIES = [100, 16, 4];

interface Target {
  member: Member;
  proxy: DatabaseProxy;
  random: Random;
}

/** What can happen to one server. A fault that returns false hit nothing, and is not counted. */
const SERVER_FAULTS = {
  async SIGKILL({ member }: Target) {
    await member.kill();
    await member.start();
  },
  "SIGSTOP past the lease": ({ member, random }: Target) =>
    member.freeze(LEASE_MS + random.between(1000, 5000)),
  "SIGSTOP within the lease": ({ member, random }: Target) =>
    member.freeze(random.between(100, 2000)),
  "connections cut": async ({ proxy }: Target) => proxy.cut(),
  "reply to a commit lost": ({ proxy }: Target) => proxy.loseNextCommitReply(2000),
  async "network silent"({ proxy, random }: Target) {
    await proxy.silence(random.between(0, 6000));
    // Another fault would end the silent connections before the server had to.
    await sleep(8000);
  },
  async "network silent past the lease"({ proxy, random }: Target) {
    await proxy.silence(LEASE_MS + random.between(1000, 5000));
    await sleep(8000);
  },
};
type ServerFault = keyof typeof SERVER_FAULTS;

const WEIGHTS: Record<ServerFault, number> = {
  SIGKILL: 12,
  "SIGSTOP past the lease": 1,
  "SIGSTOP within the lease": 6,
  "connections cut": 20,
  "reply to a commit lost": 20,
  "network silent": 2,
  "network silent past the lease": 1,
};
const KINDS = Object.keys(WEIGHTS) as ServerFault[];
const BY_WEIGHT = KINDS.flatMap((kind) => Array<ServerFault>(WEIGHTS[kind]).fill(kind));

/** The primary, which a promotion replaces, and the proxies that lead to it. */
interface Site {
  cluster: Cluster;
  proxies: DatabaseProxy[];
}

async function stopAndStart({ cluster }: Site, mode: "immediate" | "fast", random: Random) {
  await cluster.stop(mode);
  await sleep(random.between(0, 2000));
  await cluster.start();
}

const DATABASE_FAULTS = {
  "PostgreSQL crash": (site: Site, random: Random) => stopAndStart(site, "immediate", random),
  "PostgreSQL restart": (site: Site, random: Random) => stopAndStart(site, "fast", random),
  async "standby promoted"(site: Site) {
    const old = site.cluster;
    site.cluster = await promoteStandby(old);
    for (const proxy of site.proxies) proxy.redirect(site.cluster.url);
    // The servers must leave the old primary by themselves.
    await sleep(8000);
    await old.close();
  },
};
const DATABASE_KINDS = Object.keys(DATABASE_FAULTS) as (keyof typeof DATABASE_FAULTS)[];
export const FAULT_KINDS = [...KINDS, ...DATABASE_KINDS];

/** Disturbs each server and the database independently, so that faults overlap. */
async function disturb(
  targets: Target[],
  site: Site,
  random: Random,
  log: { count(kind: string): void; isEnough(): boolean },
) {
  const servers = targets.map(async (target, index) => {
    // Between them the servers meet every kind first, so that a short run has each.
    const opening = KINDS.filter((_, position) => position % targets.length === index);
    await sleep(2000);
    while (!log.isEnough()) {
      await sleep(target.random.between(100, 1500));
      const kind = opening.shift() ?? target.random.pick(BY_WEIGHT);
      if ((await SERVER_FAULTS[kind](target)) !== false) log.count(kind);
    }
  });
  const database = async () => {
    for (let turn = 0; !log.isEnough(); turn++) {
      const due =
        Date.now() + (turn < DATABASE_KINDS.length ? 12_000 : random.between(15_000, 35_000));
      while (Date.now() < due) {
        await sleep(100);
        if (log.isEnough()) return;
      }
      const kind = DATABASE_KINDS[turn % DATABASE_KINDS.length];
      await DATABASE_FAULTS[kind](site, random);
      log.count(kind);
    }
  };
  await Promise.all([...servers, database()]);
}

/** Three servers, two with a wrong clock, 200 schedules and a producer of jobs, on a PostgreSQL of their own. */
export async function runFleet(seed: string, atLeast: number, onFault?: (total: number) => void) {
  const cluster = await startCluster();
  const targets: Target[] = [];
  for (const shift of CLOCK_SHIFTS_MS) {
    const proxy = await startProxy(cluster.url);
    const random = randomFrom(seed, `server ${targets.length}`);
    targets.push({
      member: new Member(proxy.url, shift, CONCURRENCIES[targets.length]),
      proxy,
      random,
    });
  }

  const producerProxy = await startProxy(cluster.url);
  const producer = new Producer(seed, producerProxy.url);
  const site = { cluster, proxies: [...targets.map(({ proxy }) => proxy), producerProxy] };
  const faults: Record<string, number> = {};
  let total = 0;
  const log = {
    count(kind: string) {
      faults[kind] = (faults[kind] ?? 0) + 1;
      total++;
      onFault?.(total);
    },
    isEnough: () => total >= atLeast && FAULT_KINDS.every((kind) => kind in faults),
  };
  try {
    const outcome = await runTrial({
      seed,
      members: targets.map(({ member }) => member),
      schedules: 200,
      periods: [2, 3, 5],
      lingerMs: 8000,
      producer,
      disturb: () => disturb(targets, site, randomFrom(seed, "database"), log),
    });
    return { ...outcome, transactions: producer.endings, faults: { ...faults, total } };
  } finally {
    for (const proxy of site.proxies) proxy.close();
    await site.cluster.close();
  }
}
