import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Client } from "../../client/index.js";

export interface Session {
  client: Client;
  canWrite: boolean;
  /** The server's clock at the last refresh. The browser's own may be wrong, or the server's manual. */
  now: number;
  manualClock: boolean;
  /** The zone in which times are shown and typed. */
  zone: string;
  /** Grows whenever something may have changed on the server. */
  pulse: number;
  /** Grows after this console's own changes, and slowly otherwise: for costly queries. */
  slowPulse: number;
  refresh: () => void;
  announce: (message: string, tone?: "good" | "bad") => void;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("useSession needs a SessionContext.");
  return session;
}
