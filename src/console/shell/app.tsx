import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { ClientError } from "../../client/index.js";
import { ProblemCountDocument, SessionDocument } from "../generated/graphql.js";
import { connect, useUpdates } from "../lib/connection.js";
import { errorText } from "../lib/messages.js";
import { mayLeave } from "../lib/route.js";
import { type Notice, type Session, SessionContext, useStored } from "../lib/session.js";
import { BROWSER_ZONE, currentZoneName, ZONES } from "../lib/time.js";
import { useLoad } from "../lib/use-query.js";
import { Picker } from "../ui/controls.js";
import { ClockBar } from "./clock-bar.js";
import { Frame } from "./frame.js";
import { Notices, withNotice } from "./notices.js";
import { SignIn } from "./sign-in.js";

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
  const client = useMemo(() => connect(token), [token]);
  const { connected, heartbeats, ...updates } = useUpdates(client);
  const { data, error } = useLoad(
    () => client.request(SessionDocument),
    null,
    updates.refreshes + heartbeats,
  );
  const problems = useLoad(
    async () => (data ? (await client.request(ProblemCountDocument)).problems : null),
    data !== undefined,
    updates.slowRefreshes + heartbeats,
  ).data;
  const database = problems?.nodes.find(({ code }) => code === "DATABASE");
  const outage = error ? "Offline" : database ? "Database down" : null;
  const [storedZone, setZone] = useStored("localStorage", "zone");
  const [theme, setTheme] = useStored("localStorage", "theme");
  const [notices, setNotices] = useState<Notice[]>([]);
  // What failed to load while the server was away is asked for again as soon as it is back.
  // No subscription tells of that, nor of a database that has gone away.
  useEffect(() => updates.refresh, [outage]);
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
            {errorText(error)}
          </p>
        ) : (
          <p class="loading">Loading…</p>
        )}
      </main>
    );
  }

  const session: Session = {
    ...updates,
    client,
    canWrite: data.grant.access === "FULL",
    prefix: data.grant.prefix,
    now: Date.parse(data.clock.now),
    manualClock: data.clock.manual,
    zone: ZONES.find((zone) => zone === currentZoneName(storedZone)) ?? BROWSER_ZONE,
    outage,
    problemCount: problems?.totalCount ?? 0,
    announce: (notice) => setNotices((old) => withNotice(old, notice)),
  };
  const status = (
    <>
      {session.prefix && (
        <span class="badge plain prefix" title={`Only names that start with ${session.prefix}`}>
          {session.prefix}
        </span>
      )}
      {!session.canWrite && <span class="badge info">Read-only</span>}
      <span class={connected && !outage ? "live on" : "live"}>
        {outage ?? (connected ? "Live" : "Connecting")}
      </span>
      <Picker label="Show times in" value={session.zone} options={ZONE_OPTIONS} onPick={setZone} />
    </>
  );
  const alert = error ? `What you see may be out of date. ${errorText(error)}` : database?.message;
  const footer = (
    <>
      <a href="graphql">GraphQL playground</a>
      <Picker label="Theme" value={theme} options={THEMES} onPick={setTheme} />
      {token && (
        <button type="button" onClick={() => mayLeave() && setToken("")}>
          Forget token
        </button>
      )}
    </>
  );
  return (
    <SessionContext.Provider value={session}>
      <Frame
        status={status}
        alert={alert}
        banners={session.manualClock && <ClockBar />}
        footer={footer}
      />
      <Notices
        notices={notices}
        onDismiss={(notice) => setNotices((old) => old.filter((each) => each !== notice))}
      />
    </SessionContext.Provider>
  );
}
