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
const POLL_UNSUBSCRIBED_MS = 2000;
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

/** Tells the page when to query again. */
export function useUpdates(client: Client): Updates {
  const [counts, setCounts] = useState({ refreshes: 0, slowRefreshes: 0 });
  const [connected, setConnected] = useState(false);
  const [heartbeats, setHeartbeats] = useState(0);
  const visible = useVisible();
  const subscribes = useTurnToSubscribe(visible);
  const refresh = useCallback(
    () =>
      setCounts((old) => ({ refreshes: old.refreshes + 1, slowRefreshes: old.slowRefreshes + 1 })),
    [],
  );
  const refreshLive = useCallback(
    () => setCounts((old) => ({ ...old, refreshes: old.refreshes + 1 })),
    [],
  );

  useEffect(() => {
    if (!visible) return undefined;
    const heartbeat = setInterval(() => setHeartbeats((old) => old + 1), HEARTBEAT_MS);
    const poll = subscribes ? undefined : setInterval(refreshLive, POLL_UNSUBSCRIBED_MS);
    return () => [heartbeat, poll].forEach(clearInterval);
  }, [visible, subscribes, refreshLive]);

  // A hidden tab goes on with this one, so that its title stays true.
  useEffect(() => {
    const poll = setInterval(refresh, POLL_MS);
    return () => clearInterval(poll);
  }, [refresh]);

  useEffect(() => {
    if (!subscribes) return undefined;
    const ended = new AbortController();
    let throttle: number | undefined;
    let messages = 0;

    function changed(): void {
      throttle ??= window.setTimeout(() => {
        throttle = undefined;
        messages = 0;
        refreshLive();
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
    return () => {
      ended.abort();
      clearTimeout(throttle);
    };
  }, [client, subscribes, refreshLive]);

  return { ...counts, heartbeats, connected: connected || !subscribes, refresh };
}

/**
 * Over HTTP/1.1 a browser opens six connections to a server, for all its windows together, and a
 * subscription keeps one. So only the window that was last shown or focused subscribes, and it
 * tells the others to stop. They ask every few seconds instead.
 */
function useTurnToSubscribe(visible: boolean): boolean {
  const [hasTurn, setHasTurn] = useState(true);
  useEffect(() => {
    if (!visible) return undefined;
    const windows = new BroadcastChannel("duly.subscriber");
    function takeTurn(): void {
      windows.postMessage(null);
      setHasTurn(true);
    }
    windows.addEventListener("message", () => setHasTurn(false));
    addEventListener("focus", takeTurn);
    takeTurn();
    return () => {
      removeEventListener("focus", takeTurn);
      windows.close();
    };
  }, [visible]);
  return visible && hasTurn;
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
