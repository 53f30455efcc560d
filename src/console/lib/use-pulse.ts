import { useCallback, useEffect, useState } from "preact/hooks";
import type { Client, Operation } from "../../client/index.js";
import { EventSignalDocument, ScheduleSignalDocument } from "../generated/graphql.js";

const THROTTLE_MS = 700;
// Subscriptions are best effort, so the page also asks by itself.
const POLL_MS = 15_000;
const FLOOD_MESSAGES = 100;
const FLOOD_REST_MS = 2000;

interface Pulse {
  pulse: number;
  slowPulse: number;
  connected: boolean;
  refresh: () => void;
}

/** Tells the page when to query again. A hidden tab holds no connection: a browser allows six. */
export function usePulse(client: Client): Pulse {
  const [counts, setCounts] = useState({ pulse: 0, slowPulse: 0 });
  const [connected, setConnected] = useState(false);
  const visible = useVisible();
  const refresh = useCallback(
    () => setCounts((old) => ({ pulse: old.pulse + 1, slowPulse: old.slowPulse + 1 })),
    [],
  );

  useEffect(() => {
    if (!visible) return undefined;
    const ended = new AbortController();
    let throttle: number | undefined;
    let messages = 0;

    function changed(): void {
      throttle ??= window.setTimeout(() => {
        throttle = undefined;
        messages = 0;
        setCounts((old) => ({ ...old, pulse: old.pulse + 1 }));
      }, THROTTLE_MS);
    }
    function report(isConnected: boolean): void {
      setConnected(isConnected);
      changed();
    }
    async function follow(document: Operation<unknown, Record<string, never>>): Promise<void> {
      const options = {
        signal: ended.signal,
        onConnect: () => report(true),
        onDisconnect: () => report(false),
      };
      while (!ended.signal.aborted) {
        try {
          for await (const _ of client.subscribe(document, {}, options)) {
            changed();
            // During a large replay, one refresh tells as much as thousands of messages.
            if (++messages > FLOOD_MESSAGES) break;
          }
          await rest(FLOOD_REST_MS);
        } catch {
          report(false);
          await rest(POLL_MS);
        }
      }
    }

    void follow(EventSignalDocument);
    void follow(ScheduleSignalDocument);
    const poll = setInterval(refresh, POLL_MS);
    return () => {
      ended.abort();
      clearInterval(poll);
      clearTimeout(throttle);
    };
  }, [client, visible, refresh]);

  return { ...counts, connected, refresh };
}

function rest(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = (): void => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return visible;
}
