import { createContext, type VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Client } from "../../client/index.js";

export interface Session {
  client: Client;
  canWrite: boolean;
  /** A tenant's, whose token has no say over the server itself. */
  prefix: string | null;
  /** The server's clock at the last refresh. The browser's own may be wrong, or the server's manual. */
  now: number;
  manualClock: boolean;
  /** The zone in which times are shown and typed. */
  zone: string;
  /** Why nothing on the page can be relied on, in a word or two. */
  outage: "Offline" | "Database down" | null;
  /** As of a few seconds ago. */
  problemCount: number;
  /** Grows whenever something may have changed on the server. */
  refreshes: number;
  /** Grows after this console's own changes, and slowly otherwise: for costly queries. */
  slowRefreshes: number;
  refresh: () => void;
  announce: (notice: Notice) => void;
}

export interface Notice {
  text: string;
  tone?: "good" | "warn" | "bad";
  /** Good news that the user may not be looking for stays too. */
  stays?: boolean;
  href?: string | undefined;
  /** A control for what the user may want to do next. */
  offer?: VNode;
}

/** What to say once a request is done, with the request's warnings. Plain text is good news. */
export function noticeOf(outcome: string | Notice, warnings: string[] = []): Notice {
  const notice = typeof outcome === "string" ? { text: outcome } : outcome;
  if (warnings.length === 0) return notice;
  return { ...notice, text: [notice.text, ...warnings].join(" "), tone: "warn" };
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("useSession needs a SessionContext.");
  return session;
}

type Area = "localStorage" | "sessionStorage";

/** A setting that outlives a reload where the browser allows storage, and works without. */
export function useStored(area: Area, name: string): [string, (value: string) => void] {
  const key = `duly.${name}`;
  const [value, setValue] = useState(() => orNull(() => window[area].getItem(key)) ?? "");
  const store = (next: string): void => {
    orNull(() => (next ? window[area].setItem(key, next) : window[area].removeItem(key)));
    setValue(next);
  };
  return [value, store];
}

function orNull<Value>(action: () => Value): Value | null {
  try {
    return action();
  } catch {
    return null;
  }
}
