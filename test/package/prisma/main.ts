// Compiled and run by application.test.ts, beside a generated Prisma client.
import { PrismaPg } from "@prisma/adapter-pg";
import { createDuly, fromPrisma, type Transaction } from "duly";
import { PrismaClient } from "./client/client.js";

const url = process.argv[2];
const prisma = new PrismaClient({ adapter: new PrismaPg({ connectionString: url }) });
const duly = await createDuly({
  db: `${url}?schema=prisma`,
  tasks: { mail() {} },
  schedules: { mail: { task: "mail" }, welcome: { task: "mail" } },
  run: false,
});
const jobs = async () =>
  (await duly.client.events()).nodes.map((job) => `${job.key} ${job.status}`);

async function change(tx: Transaction): Promise<Transaction> {
  const now = ["a", "c"].map((key) => ({ key, payload: "new" }));
  await duly.enqueueMany("mail", now, { tx, ifExists: "REPLACE" });
  await duly.cancel("mail", "b", { tx });
  return tx;
}

await duly.enqueueMany(
  "mail",
  ["a", "b"].map((key) => ({ key, in: "1d" })),
);
const giveUp = new Error("Roll back");
await prisma
  .$transaction((tx) => change(fromPrisma(tx)).then(() => Promise.reject(giveUp)))
  .catch((error) => error === giveUp || Promise.reject(error));
const afterRollback = await jobs();
const tx = await prisma.$transaction((each) => change(fromPrisma(each)));
const finished = await duly.enqueue("mail", 1, { tx }).catch((error) => error.message);
const afterCommit = await jobs();

export const userId = "ada";
// The manual's line
const welcomes = await duly.client.events({ where: { schedule: "welcome" } });
const welcomed = welcomes.nodes.map((job) => job.payload);
console.log(JSON.stringify({ afterRollback, afterCommit, finished, welcomed }));
await Promise.all([duly.close(), prisma.$disconnect()]);
