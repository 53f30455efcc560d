export interface Example {
  title: string;
  query: string;
}

/** A tab as GraphiQL stores it. */
interface Tab {
  id: string;
  title: string;
  query: string | null;
  variables: string | null;
  headers: null;
  operationName: string | null;
  response: string | null;
}

export interface TabState {
  tabs: Tab[];
  activeTabIndex: number;
}

const TABS_KEY = "graphiql:tabState";
const SPLIT_KEY = "graphiql:editorFlex";

/**
 * Stores the user's tabs with every example that is not among them, so that an upgrade's examples
 * appear and a closed one comes back unedited. Returns GraphiQL's options for them.
 */
export function openTabs(
  examples: Example[],
  linkedQuery: string | null,
  onChange: (state: TabState) => void,
): object {
  const exampleTabs = examples.map(tabOf);
  const stored = storedTabs();
  const missing = exampleTabs.filter(({ id }) => !stored.some((tab) => tab.id === id));
  const tabs = [...stored, ...missing];

  // GraphiQL renames a tab for the operation that last ran in it.
  function onTabChange(state: TabState): void {
    for (const tab of state.tabs) {
      tab.title = exampleTabs.find(({ id }) => id === tab.id)?.title ?? tab.title;
    }
    onChange(state);
  }
  onTabChange({ tabs, activeTabIndex: 0 });
  localStorage.setItem(TABS_KEY, JSON.stringify({ tabs, activeTabIndex: 0 }));
  if (!localStorage.getItem(SPLIT_KEY)) localStorage.setItem(SPLIT_KEY, "1.4");

  // GraphiQL opens the tab that has this query, and by default the one that was last open.
  const initialQuery = linkedQuery ?? (stored.length === 0 ? tabs[0]?.query : undefined);
  return { initialQuery, onTabChange };
}

function tabOf({ title, query }: Example): Tab {
  const empty = { variables: null, headers: null, operationName: null, response: null };
  return { id: `example:${title}`, title, query, ...empty };
}

function storedTabs(): Tab[] {
  try {
    return [...(JSON.parse(localStorage.getItem(TABS_KEY)!) as { tabs: Tab[] }).tabs];
  } catch {
    return [];
  }
}
