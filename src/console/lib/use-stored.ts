import { useState } from "preact/hooks";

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
