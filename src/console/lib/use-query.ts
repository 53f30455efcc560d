import { useEffect, useRef, useState } from "preact/hooks";
import type { Client } from "../../client/index.js";
import { useSession } from "./session.js";

export interface Loaded<Data> {
  /** The last answer. It stays while a newer one loads, so the page does not flicker. */
  data: Data | undefined;
  error: Error | null;
  /** True until the answer is the one for the current inputs. */
  stale: boolean;
}

/** Loads when `inputs` change, and again whenever `refreshes` grows, with one request at a time. */
export function useLoad<Data>(
  load: () => Promise<Data>,
  inputs: unknown,
  refreshes: number,
  delay = 0,
): Loaded<Data> {
  const key = JSON.stringify(inputs);
  const [state, setState] = useState<{ key?: string; data?: Data; error?: Error }>({});
  const latest = useRef(load);
  latest.current = load;
  const reload = useRef<(() => void) | null>(null);

  useEffect(() => reload.current?.(), [refreshes]);
  useEffect(() => {
    let current = true;
    let running = false;
    let wanted = false;
    async function run(): Promise<void> {
      wanted = true;
      if (running) return;
      running = true;
      while (wanted && current) {
        wanted = false;
        try {
          const data = await latest.current();
          if (current) setState({ key, data });
        } catch (cause) {
          const error = asError(cause);
          if (current) setState((old) => (old.key === key ? { ...old, error } : { key, error }));
        }
      }
      running = false;
    }
    reload.current = () => void run();
    const timer = setTimeout(reload.current, delay);
    return () => {
      current = false;
      reload.current = null;
      clearTimeout(timer);
    };
  }, [key, delay]);

  return { data: state.data, error: state.error ?? null, stale: state.key !== key };
}

/** `slow` is for what is costly to ask, and `typed` for inputs that change with each keystroke. */
export function useQuery<Data>(
  load: (client: Client) => Promise<Data>,
  inputs: unknown,
  refresh: "live" | "slow" | "typed" = "live",
): Loaded<Data> {
  const { client, refreshes, slowRefreshes } = useSession();
  const delay = refresh === "typed" ? 250 : 0;
  return useLoad(() => load(client), inputs, refresh === "live" ? refreshes : slowRefreshes, delay);
}

function asError(cause: unknown): Error {
  return cause instanceof Error ? cause : new Error(String(cause));
}
