import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, test } from "vitest";
import { cleanUp, temporaryFolder } from "../support/process.js";
import { Member } from "./member.js";
import { chooseSeed, randomFrom } from "./random.js";
import { runTrial } from "./trial.js";

afterEach(cleanUp);
const seed = chooseSeed();

test(`a server on SQLite survives SIGKILL at random moments (DULY_TEST_SEED=${seed})`, async () => {
  const member = new Member(join(temporaryFolder(), "duly.db"));
  const random = randomFrom(seed, "kills");

  const { violations, work } = await runTrial({
    seed,
    members: [member],
    schedules: 30,
    periods: [1, 2],
    lingerMs: 1500,
    async disturb() {
      for (let kills = 0; kills < 7; kills++) {
        // The work is done early in each second, so most kills aim there.
        const intoSecond = random.between(0, random.pick([20, 100, 1000]));
        await sleep(1000 - (Date.now() % 1000) + intoSecond);
        await member.kill();
        await member.start();
      }
    },
  });

  expect(violations).toEqual([]);
  expect(work.events).toBeGreaterThan(100);
  expect(work.attemptsLost).toBeGreaterThan(0);
  expect(work.eventsAfterOthers).toBeGreaterThan(5);
  expect(work.groupEvents).toBeGreaterThan(20);
}, 180_000);
