// The page's connection to the server: when to ask again, and when to stop waiting.
import { useCallback, useEffect, useState } from "preact/hooks";
import { type Client, createClient, type Operation } from "../../client/index.js";
import {
  EventSignalDocument,
  ScheduleSignalDocument,
  SessionDocument,
} from "../generated/graphql.js";

// A server that stops answering is noticed within the sum of these three.
const HEARTBEAT_MS = 4000;
const PROBE_AFTER_MS = 3000;
const PROBE_TIMEOUT_MS = 9000;
const LONGEST_REQUEST_MS = 300_000;

const THROTTLE_MS = 700;
// Subscriptions are best effort, so the page also asks by itself.
const POLL_MS = 15_000;
const FLOOD_MESSAGES = 100;
const FLOOD_REST_MS = 2000;

export function connect(token: string): Client {
  return createClient({ url: "graphql", token, fetch: fetchWhileAlive });
}

/**
 * A check or an import may rightly take minutes, so no one time limit suits every request. A slow
 * request is given up when the server does not answer a trivial one beside it.
 */
async function fetchWhileAlive(url: string, init: RequestInit): Promise<Response> {
  // A subscription watches its own connection.
  if (new Headers(init.headers).get("accept") === "text/event-stream") return fetch(url, init);
  const silent = new AbortController();
  const probes = setInterval(() => {
    const body = JSON.stringify({ query: SessionDocument.toString() });
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    fetch(url, { ...init, body, signal }).catch(() => signal.aborted && silent.abort());
  }, PROBE_AFTER_MS);
  const limits = [silent.signal, AbortSignal.timeout(LONGEST_REQUEST_MS), init.signal ?? []].flat();
  try {
    const response = await fetch(url, { ...init, signal: AbortSignal.any(limits) });
    // The body may stall too.
    await response.clone().arrayBuffer();
    return response;
  } finally {
    clearInterval(probes);
  }
}

interface Updates {
  refreshes: number;
  slowRefreshes: number;
  /** Grows every few seconds, for the one cheap query that shows whether the server answers. */
  heartbeats: number;
  connected: boolean;
  refresh: () => void;
}

/** Tells the page when to query again. A hidden tab holds no connection: a browser allows six. */
export function useUpdates(client: Client): Updates {
  const [counts, setCounts] = useState({ refreshes: 0, slowRefreshes: 0 });
  const [connected, setConnected] = useState(false);
  const [heartbeats, setHeartbeats] = useState(0);
  const visible = useVisible();
  const refresh = useCallback(
    () =>
      setCounts((old) => ({ refreshes: old.refreshes + 1, slowRefreshes: old.slowRefreshes + 1 })),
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
        setCounts((old) => ({ ...old, refreshes: old.refreshes + 1 }));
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
    const heartbeat = setInterval(() => setHeartbeats((old) => old + 1), HEARTBEAT_MS);
    return () => {
      clearInterval(heartbeat);
      ended.abort();
      clearInterval(poll);
      clearTimeout(throttle);
    };
  }, [client, visible, refresh]);

  return { ...counts, heartbeats, connected, refresh };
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
