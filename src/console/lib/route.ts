import { useEffect, useState } from "preact/hooks";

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

export function currentRoute(): Route {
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

export function go(path: string[], params?: Params): void {
  location.hash = href(path, params);
}

/** Changes the address in place: Back leaves the page instead of undoing each keystroke. */
export function setParams(changes: Params): void {
  const { path, params } = currentRoute();
  history.replaceState(null, "", href(path, { ...Object.fromEntries(params), ...changes }));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = (): void => setRoute(currentRoute());
    addEventListener("hashchange", update);
    update();
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}

/** The value if it is one of the keys of `known`: an address can hold anything. */
export function oneOf<Key extends string>(
  known: Record<Key, unknown>,
  value: string | null,
): Key | undefined {
  return value !== null && Object.hasOwn(known, value) ? (value as Key) : undefined;
}
