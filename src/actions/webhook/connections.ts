import { isIP, type LookupFunction } from "node:net";
import { LRUCache } from "lru-cache";
import { Agent } from "undici";

const ADDRESS_SETS_KEPT = 256;
const TRY_NEXT_ADDRESS_MS = 1500;

/** Keeps connections alive, but only ever hands out one that goes to the addresses asked for. */
export class Connections {
  private readonly agents = new LRUCache<string, Agent>({
    max: ADDRESS_SETS_KEPT,
    dispose: (agent) => void agent.close().catch(() => {}),
  });

  to(addresses: readonly string[]): Agent {
    const key = addresses.toSorted().join();
    let agent = this.agents.get(key);
    if (!agent) this.agents.set(key, (agent = pinnedAgent(addresses)));
    return agent;
  }

  async close(): Promise<void> {
    await Promise.all([...this.agents.values()].map((agent) => agent.destroy()));
  }
}

function pinnedAgent(addresses: readonly string[]): Agent {
  const answer = addresses.map((address) => ({ address, family: isIP(address) }));
  // A second look-up could give an address that was never vetted.
  const lookup: LookupFunction = (_host, _options, done) => setImmediate(done, null, answer);
  return new Agent({
    connect: { lookup },
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: TRY_NEXT_ADDRESS_MS,
    // The schedule's own timeout governs, and may be longer than undici's defaults.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
}
