import { expect } from "vitest";
import { receiverAnswering } from "../api/actions/support.js";
import { startDuly } from "./harness.js";
import { SECRET } from "./receiver.js";

/** Each problem as "job FAILED". It also checks that the list and the schedules' own agree. */
export async function problems(duly) {
  const { nodes, totalCount } = await duly.client.problems({ first: 1000 });
  const listed = nodes.map(({ schedule, code }) => `${schedule?.name} ${code}`);
  const { nodes: schedules } = await duly.client.schedules({ first: 1000 });
  const own = schedules.flatMap(({ name, problems: its }) =>
    its.map(({ code }) => `${name} ${code}`),
  );
  expect([totalCount, own.sort()]).toEqual([listed.length, listed.toSorted()]);
  return listed;
}

export async function messageOf(duly, code: string, name = "job") {
  return (await duly.client.schedule({ name })).problems.find((each) => each.code === code)
    ?.message;
}

/** `alerts` gives each that a program was sent, as "missed" or "recovered MISSED". */
export async function startWithAlerts(options = {}) {
  const receiver = await receiverAnswering();
  const duly = await startDuly({ notify: receiver.url, notifySecret: SECRET, ...options });
  const alerts = () =>
    receiver.deliveries.map(({ body: { type, data } }) =>
      type.endsWith("recovered") ? `recovered ${data.code}` : type.split(".")[2],
    );
  return { duly, alerts, receiver };
}
