import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { context, propagation, SpanStatusCode, trace } from "@opentelemetry/api";
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-node";
import { expect, onTestFinished, test } from "vitest";
import { commandsWith, folderWith } from "../../actions/task/support.js";
import { minute } from "../../support/harness.js";
import { receiverAnswering, startWithLog } from "./support.js";

function setUpSdk() {
  const exporter = new InMemorySpanExporter();
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
  onTestFinished(() => [trace, context, propagation].forEach((api) => api.disable()));
  return (schedule) =>
    exporter
      .getFinishedSpans()
      .filter(({ attributes, name }) => (attributes["duly.schedule"] ?? name) === schedule);
}

const traceparentOf = (span) => `00-${span.spanContext().traceId}-${span.spanContext().spanId}-01`;

test("each attempt is a span, and the action is told of it", async () => {
  const receiver = await receiverAnswering(204, 500);
  const duly = await startWithLog({
    commands: commandsWith({ job: 'printf %s "$TRACEPARENT"' }),
    tasks: folderWith({ "job.mjs": "export default (_, { traceparent }) => traceparent" }),
  });
  await duly.save("hook", { webhook: { url: receiver.url } });
  await duly.save("command", { command: { name: "job" } });
  await duly.save("file", { task: "job" });
  await duly.advance(minute(10));
  const spansOf = setUpSdk();
  await duly.advance(minute(29));

  const [, { id }] = await duly.eventsOf("hook");
  const attributes = (attempt) => ({
    "duly.schedule": "hook",
    "duly.event.id": id,
    "duly.event.scheduled": minute(20),
    "duly.event.origin": "ON_TIME",
    "duly.attempt": attempt,
    "duly.action": "webhook",
  });
  expect(spansOf("hook").map((span) => [span.attributes, span.status.code])).toEqual([
    [attributes(1), SpanStatusCode.ERROR],
    [attributes(2), SpanStatusCode.UNSET],
  ]);
  const told = (schedule, before) => [before, ...spansOf(schedule).map(traceparentOf)];
  expect(receiver.deliveries.map(({ headers }) => headers.traceparent)).toEqual(
    told("hook", undefined),
  );
  expect((await duly.attemptsOf("command")).map(([{ log }]) => log)).toEqual(told("command", null));
  expect((await duly.eventsOf("file")).map(({ output }) => output)).toEqual(told("file", null));
});

test("a webhook has one traceparent beside OpenTelemetry's instrumentation of undici", async () => {
  const spansOf = setUpSdk();
  // That instrumentation appends its headers to every request, whatever it has already.
  const instrument = ({ request }) =>
    propagation.inject(context.active(), request, {
      set: (to, ...header) => to.addHeader(...header),
    });
  subscribe("undici:request:create", instrument);
  onTestFinished(() => void unsubscribe("undici:request:create", instrument));
  const receiver = await receiverAnswering();
  const duly = await startWithLog();
  await duly.save("hook", { webhook: { url: receiver.url } });
  await duly.advance(minute(10));
  expect(receiver.deliveries[0].headers.traceparent).toBe(traceparentOf(spansOf("hook")[0]));
});

test("a function's own spans are children, and its span ends at the timeout", async () => {
  const spansOf = setUpSdk();
  const hang = () => new Promise(() => trace.getTracer("app").startSpan("query").end());
  const duly = await startWithLog({ tasks: { hang } });
  await duly.save("hang", { task: "hang" }, { timeout: "50ms", maxAttempts: 1 });
  await duly.advance(minute(10));

  const [[span], [child]] = [spansOf("hang"), spansOf("query")];
  expect([span.name, span.status.message]).toEqual([
    "run hang",
    expect.stringContaining("timed out"),
  ]);
  expect(child.parentSpanContext.spanId).toBe(span.spanContext().spanId);
});
