// `npm run soak [-- --faults 500]`
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import build from "../support/build.js";
import { cleanUp } from "../support/process.js";
import { runFleet } from "./fleet.js";
import { chooseSeed } from "./random.js";

const { values } = parseArgs({ options: { faults: { type: "string", default: "500" } } });
const atLeast = Number(values.faults);
if (!Number.isInteger(atLeast) || atLeast < 1) {
  console.error("--faults takes a whole number, such as 500.");
  process.exit(1);
}

// An orderly exit stops the servers and the database.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
build();
const seed = chooseSeed();
console.log(`DULY_TEST_SEED=${seed}`);
const elapsed = () => `${Math.round(performance.now() / 1000)} s`;

const { violations, evidence, ...counts } = await runFleet(seed, atLeast, (total) => {
  if (total % 50 === 0) console.log(`${total} faults after ${elapsed()}`);
});
await cleanUp();
console.log(counts);
console.log(`${violations.length} violations after ${elapsed()}`);

for (const rule of new Set(violations.map((violation) => violation.rule))) {
  const broken = violations.filter((violation) => violation.rule === rule);
  console.log(`${broken.length} × ${rule}, such as`, broken[0]);
}
if (violations.length > 0) {
  const file = join(mkdtempSync(join(tmpdir(), "duly-soak-")), "evidence.json");
  writeFileSync(file, JSON.stringify({ seed, violations, evidence }));
  console.log(`The evidence is in ${file}`);
}
process.exit(violations.length > 0 ? 1 : 0);
