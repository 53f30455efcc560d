// Addresses and the browser's history: where the user is, and what Back returns to.
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Addresses live in the hash, so that the console works wherever it is mounted. */
export interface Route {
  path: string[];
  params: URLSearchParams;
}

type Params = Record<string, string | null | undefined>;

export function href(path: string[], params: Params = {}): string {
  const given = Object.entries(params).flatMap(([key, value]) => (value ? [[key, value]] : []));
  const query = new URLSearchParams(given).toString();
  return `#/${path.map(encodeURIComponent).join("/")}${query && `?${query}`}`;
}

function readRoute(): Route {
  const [path = "", ...query] = location.hash.slice(1).split("?");
  return {
    path: path.split("/").filter(Boolean).map(decode),
    params: new URLSearchParams(query.join("?")),
  };
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** The history entry on screen. `index` counts entries, so that a refused Back can be undone. */
interface Entry {
  index: number;
  hash: string;
  route: Route;
  /** What a page remembers beside its address, such as its place in a list. */
  kept: Record<string, unknown>;
}

let entry: Entry;
const listeners = new Set<() => void>();
const editedForms = new Set<object>();
/** How far each entry was scrolled when the user left it, by its index. */
const scrolled = new Map<number, number>();

function show(index: number, kept: Entry["kept"], address?: string): void {
  history.replaceState({ index, kept }, "", address);
  entry = { index, kept, hash: location.hash, route: readRoute() };
  for (const listener of listeners) listener();
}

export function followHistory(): void {
  // The browser would restore the position at once, before the page has loaded its content.
  history.scrollRestoration = "manual";
  const stored = (): Partial<Entry> => history.state ?? {};
  show(stored().index ?? 0, stored().kept ?? {});
  // A link to a hash fires this too. Its entry has no state yet, and is new unless the hash is the same.
  addEventListener("popstate", () => {
    const { index = entry.index + Number(location.hash !== entry.hash), kept = {} } = stored();
    scrolled.set(entry.index, scrollY);
    if (history.state === null) scrolled.delete(index);
    if (href(readRoute().path) === currentPage() || mayLeave()) return show(index, kept);
    history.replaceState({ index, kept }, "");
    history.go(entry.index - index);
  });
  addEventListener("beforeunload", (event) => {
    if (editedForms.size > 0) event.preventDefault();
  });
}

/**
 * Scrolls a new page to its top, and one that Back returned to where it was, as soon as it has
 * grown that long. It gives up once the user acts, or when the function that it returns is called.
 */
export function restoreScroll(): () => void {
  const top = scrolled.get(entry.index) ?? 0;
  const ended = new AbortController();
  const growth = new ResizeObserver(() => {
    scrollTo(0, top);
    if (Math.abs(scrollY - top) < 1) ended.abort();
  });
  ended.signal.addEventListener("abort", () => growth.disconnect());
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, () => ended.abort(), { signal: ended.signal });
  scrollTo(0, 0);
  if (top > 0) growth.observe(document.body);
  return () => ended.abort();
}

export function currentPage(): string {
  return href(entry.route.path);
}

export function go(path: string[], params?: Params): void {
  location.hash = href(path, params);
}

/** Changes the address in place: Back leaves the page instead of undoing each keystroke. */
export function setParams(changes: Params): void {
  const { path, params } = entry.route;
  show(entry.index, entry.kept, href(path, { ...Object.fromEntries(params), ...changes }));
}

export function useRoute(): Route {
  const [, setShown] = useState(entry);
  useLayoutEffect(() => {
    const update = (): void => setShown(entry);
    listeners.add(update);
    return () => void listeners.delete(update);
  }, []);
  return entry.route;
}

/** State that belongs to the history entry, so Back and a reload find it again. */
export function useHistoryState<Value>(name: string): [Value | undefined, (value: Value) => void] {
  useRoute();
  const { index, kept } = entry;
  const keep = (value: Value): void => {
    if (entry.index === index) show(index, { ...entry.kept, [name]: value });
  };
  return [kept[name] as Value | undefined, keep];
}

export function mayLeave(): boolean {
  return editedForms.size === 0 || confirm("Leave this form? What you changed is not saved.");
}

/** Asks before the page is left while `isEdited`. Returns a function that stops the asking at once. */
export function useLeaveGuard(isEdited: boolean): () => void {
  const form = useRef(null);
  const release = (): void => void editedForms.delete(form);
  useLayoutEffect(() => {
    if (isEdited) editedForms.add(form);
    return release;
  }, [isEdited]);
  return release;
}

/** The value if it is one of the keys of `known`: an address can hold anything. */
export function oneOf<Key extends string>(
  known: Record<Key, unknown>,
  value: string | null,
): Key | undefined {
  return value !== null && Object.hasOwn(known, value) ? (value as Key) : undefined;
}
