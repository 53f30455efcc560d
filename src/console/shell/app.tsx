import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { ClientError, createClient } from "../../client/index.js";
import { SessionDocument } from "../generated/graphql.js";
import { type Session, SessionContext } from "../lib/session.js";
import { BROWSER_ZONE, ZONES } from "../lib/time.js";
import { usePulse } from "../lib/use-pulse.js";
import { useLoad } from "../lib/use-query.js";
import { useStored } from "../lib/use-stored.js";
import { Picker } from "../ui/controls.js";
import { ClockBar } from "./clock-bar.js";
import { Frame } from "./frame.js";
import { SignIn } from "./sign-in.js";
import { type Message, Toast } from "./toast.js";

const THEMES = { "": "System theme", light: "Light", dark: "Dark" };
const ZONE_OPTIONS = Object.fromEntries(ZONES.map((zone) => [zone, zone]));

export function App(): VNode {
  const [token, setToken] = useStored("sessionStorage", "token");
  return <Connected key={token} token={token} setToken={setToken} />;
}

function Connected({
  token,
  setToken,
}: {
  token: string;
  setToken: (token: string) => void;
}): VNode {
  const client = useMemo(() => createClient({ url: "graphql", token }), [token]);
  const { connected, ...pulses } = usePulse(client);
  const { data, error } = useLoad(() => client.request(SessionDocument), null, pulses.pulse);
  const [storedZone, setZone] = useStored("localStorage", "zone");
  const [theme, setTheme] = useStored("localStorage", "theme");
  const [message, setMessage] = useState<Message | null>(null);
  useEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);

  if (error instanceof ClientError && error.code === "UNAUTHENTICATED") {
    return <SignIn refused={token !== ""} onToken={setToken} />;
  }
  if (!data) {
    return (
      <main class="gate">
        {error ? (
          <p class="notice bad" role="alert">
            {error.message}
          </p>
        ) : (
          <p class="loading">Loading…</p>
        )}
      </main>
    );
  }

  const session: Session = {
    ...pulses,
    client,
    canWrite: data.access === "FULL",
    now: Date.parse(data.clock.now),
    manualClock: data.clock.manual,
    zone: ZONES.includes(storedZone) ? storedZone : BROWSER_ZONE,
    announce: (text, tone = "good") => setMessage({ text, tone }),
  };
  const status = (
    <>
      {!session.canWrite && <span class="badge info">Read-only</span>}
      <span class={connected && !error ? "live on" : "live"}>
        {error ? "Offline" : connected ? "Live" : "Connecting"}
      </span>
      <Picker label="Show times in" value={session.zone} options={ZONE_OPTIONS} onPick={setZone} />
    </>
  );
  const banners = (
    <>
      {error && (
        <p class="banner bad" role="alert">
          What you see may be out of date. {error.message}
        </p>
      )}
      {session.manualClock && <ClockBar />}
    </>
  );
  const footer = (
    <>
      <a href="graphql">GraphQL playground</a>
      <Picker label="Theme" value={theme} options={THEMES} onPick={setTheme} />
      {token && (
        <button type="button" onClick={() => setToken("")}>
          Forget token
        </button>
      )}
    </>
  );
  return (
    <SessionContext.Provider value={session}>
      <Frame status={status} banners={banners} footer={footer} />
      <Toast message={message} onDismiss={() => setMessage(null)} />
    </SessionContext.Provider>
  );
}
