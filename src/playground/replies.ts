// GraphiQL shows a reply in whichever tab is open when it comes. This gives a slow reply to the tab
// that asked for it.
import type { Stream } from "./fetcher.js";
import type { TabState } from "./tabs.js";

export interface Replies {
  onTabChange: (state: TabState) => void;
  toOwnTab: (reply: Promise<unknown>) => Stream;
}

/** `show` writes into the open tab's response pane. */
export function createReplies(show: (text: string) => void): Replies {
  let state: TabState | undefined;
  const openTabId = (): string | undefined => state?.tabs[state.activeTabIndex]?.id;
  const latestReplies = new Map<string | undefined, Promise<unknown>>();

  function store(tabId: string | undefined, result: unknown): void {
    const tab = state?.tabs.find(({ id }) => id === tabId);
    if (!tab) return;
    tab.response = JSON.stringify(result, null, 2);
    if (tabId === openTabId()) show(tab.response);
  }

  return {
    onTabChange: (changed) => (state = changed),
    // As a stream, it can end GraphiQL's wait without giving the open tab a result.
    toOwnTab: (reply) => ({
      subscribe(observer) {
        const tabId = openTabId();
        let isAwaited = true;
        latestReplies.set(tabId, reply);
        void reply.then((result) => {
          if (isAwaited && tabId === openTabId()) observer.next(result);
          else if (latestReplies.get(tabId) === reply) store(tabId, result);
          if (isAwaited) observer.complete();
        });
        return { unsubscribe: () => (isAwaited = false) };
      },
    }),
  };
}
