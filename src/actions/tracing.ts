// One OpenTelemetry span for each attempt of an action. Duly brings no SDK: the host sets one up.
import type * as OpenTelemetry from "@opentelemetry/api";
import { loadOpenTelemetry } from "../base/libraries.cjs";
import { messageOf } from "../base/errors.js";
import type { Actions } from "./kind.js";

/** Every copy of the API keeps the SDK under this key, so without one nothing need be loaded. */
const REGISTERED_SDK = Symbol.for("opentelemetry.js.api.1");

export function withTracing(actions: Actions): Actions {
  const run: Actions["run"] = (action, event, context) => {
    if (!(REGISTERED_SDK in globalThis)) return actions.run(action, event, context);
    const api = loadOpenTelemetry();
    const options = {
      // Not a child of whichever request happened to wake the scheduler.
      root: true,
      kind: api.SpanKind.CONSUMER,
      attributes: {
        "duly.schedule": event.schedule,
        "duly.event.id": event.id,
        "duly.event.scheduled": event.scheduled,
        "duly.event.origin": event.origin,
        "duly.attempt": event.attempt,
        "duly.action": Object.keys(action).join(),
      },
    };
    const name = `run ${actions.dependencyOf(action)?.name ?? event.schedule}`;
    return api.trace.getTracer("duly").startActiveSpan(name, options, async (span) => {
      const { signal } = context;
      const end = (error: string | null): void => {
        if (!span.isRecording()) return;
        if (error !== null) span.setStatus({ code: api.SpanStatusCode.ERROR, message: error });
        span.end();
      };
      if (!actions.canBeStopped(action)) {
        signal.addEventListener("abort", () => end(messageOf(signal.reason)));
      }
      const ids = span.spanContext();
      const traceparent = api.isSpanContextValid(ids) ? traceparentOf(ids) : undefined;
      const outcome = await actions.run(action, event, { signal, traceparent });
      end(outcome.error);
      return outcome;
    });
  };
  return {
    ...actions,
    run,
    get provides() {
      return actions.provides;
    },
  };
}

/** W3C Trace Context, whichever propagator the host has chosen for its own calls. */
function traceparentOf({ traceId, spanId, traceFlags }: OpenTelemetry.SpanContext): string {
  return `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, "0")}`;
}
