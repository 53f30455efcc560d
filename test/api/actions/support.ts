import { onTestFinished } from "vitest";
import { ok, startDuly } from "../../support/harness.js";
import { startReceiver } from "../../support/receiver.js";
import { recordingLog } from "../../actions/task/support.js";

export const SOON = { timeout: 20_000 };

export const TOKENS = { token: "full-token-for-the-tests", readToken: "read-token-for-the-tests" };

export async function receiverAnswering(...answers) {
  const receiver = await startReceiver(answers);
  onTestFinished(() => receiver.close());
  return receiver;
}

export async function startWithLog(options = {}) {
  const log = recordingLog();
  const duly = await startDuly({ log, ...options });
  const trySave = (name, action, settings = {}) =>
    duly.client.saveSchedule({
      input: { name, cadence: { every: "10m" }, catchUp: "REPLAY", action, ...settings },
    });
  const save = async (name, action, settings = {}) => ok(await trySave(name, action, settings));
  const eventsOf = async (schedule) => {
    const { events } = await duly.graphql(
      `query ($schedule: String) {
        events(where: { schedule: $schedule }) {
          nodes { id status scheduled output attempts { startedAt error httpStatus } }
        }
      }`,
      { schedule },
    );
    return events.nodes;
  };
  /** The attempts of each event, with their logs. */
  const attemptsOf = async (schedule) => {
    const query = `query ($schedule: String) {
      events(where: { schedule: $schedule }) { nodes { attempts { error exitCode log } } }
    }`;
    return (await duly.graphql(query, { schedule })).events.nodes.map(({ attempts }) => attempts);
  };
  /** The data that a request gets with this token. */
  const readAs = async (token, query) =>
    (await duly.post(query, {}, { authorization: `Bearer ${token}` })).data;
  const scheduleNamed = async (name) => {
    const { schedule } = await duly.graphql(
      `query ($name: String!) {
        schedule(name: $name) {
          state
          hold { reason }
          definition { action { webhook { url secret headers { name value } } } }
        }
      }`,
      { name },
    );
    return schedule;
  };
  return { ...duly, log, save, trySave, eventsOf, attemptsOf, readAs, scheduleNamed };
}
