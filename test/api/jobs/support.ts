import { HeldError } from "../../../src/index.js";
import { startDuly } from "../../support/harness.js";

/** A Duly with the on-demand schedule "mail", whose task notes each payload in `ran`. */
export async function startWithJobs(fields = {}, options = {}) {
  const ran: unknown[] = [];
  const duly = await startDuly({
    tasks: { send: ({ payload }) => void ran.push(payload) },
    schedules: { mail: { task: "send", ...fields } },
    ...options,
  });
  const jobs = async (where = {}) =>
    (await duly.client.events({ where: { schedule: "mail", ...where }, first: 1000 })).nodes;
  return { ...duly, ran, jobs };
}

/** The Held that a call throws. */
export async function heldBy(call: Promise<unknown>) {
  const thrown = await call.then(
    (result) => new Error(`Expected a Held, got ${JSON.stringify(result)}`),
    (error) => error,
  );
  if (thrown instanceof HeldError) return thrown.held;
  throw thrown;
}
