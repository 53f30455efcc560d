import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Client, Held } from "../../client/index.js";
import { errorText, warningsOf, withLabels } from "../lib/messages.js";
import { setParams } from "../lib/route.js";
import { type Notice, noticeOf, useSession } from "../lib/session.js";
import { isHeld } from "../lib/values.js";
import { guardAgainstRepeat } from "./input-guards.js";

interface ActionProps<Result> {
  run: (client: Client) => Promise<Result>;
  /** What to say once it is done, worked out from the reply. */
  done: (result: Exclude<Result, Held>) => string | Notice;
  primary?: boolean;
  /** It only reads, so a read-only token may use it. */
  reads?: boolean;
  /** Pressing it twice in a row is meant. */
  repeatable?: boolean;
  children: ComponentChildren;
}

/** A button for a request that needs no input. */
export function ActionButton<Result>({
  run,
  done,
  primary,
  reads,
  repeatable,
  children,
}: ActionProps<Result>): VNode | null {
  const { client, canWrite, announce, refresh } = useSession();
  const [busy, setBusy] = useState(false);
  if (!canWrite && !reads) return null;

  async function act(): Promise<void> {
    if (busy) return;
    if (!repeatable) guardAgainstRepeat();
    setBusy(true);
    try {
      const result = await run(client);
      if (isHeld(result)) announce({ text: withLabels(result), tone: "bad" });
      else {
        const warnings = warningsOf(result).map((warning) => withLabels(warning));
        announce(noticeOf(done(result as Exclude<Result, Held>), warnings));
      }
    } catch (error) {
      announce({ text: errorText(error, reads ? "read" : "change"), tone: "bad" });
    }
    setBusy(false);
    if (!reads) refresh();
  }
  return (
    <button
      type="button"
      class={primary ? "primary" : undefined}
      aria-disabled={busy}
      onClick={() => void act()}
    >
      {children}
    </button>
  );
}

interface WriteLinkProps {
  href: string;
  primary?: boolean;
  children: ComponentChildren;
}

export function WriteLink({ href, primary, children }: WriteLinkProps): VNode | null {
  if (!useSession().canWrite) return null;
  return (
    <a class={primary ? "button primary" : "button"} href={href}>
      {children}
    </a>
  );
}

interface PickerProps {
  label: string;
  value: string | undefined;
  options: Record<string, string>;
  onPick: (value: string) => void;
}

export function Picker({ label, value, options, onPick }: PickerProps): VNode {
  return (
    <select
      aria-label={label}
      value={value ?? ""}
      onChange={(event) => onPick(event.currentTarget.value)}
    >
      {Object.entries(options).map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}

const SEARCHES = {
  prefix: { label: "Schedule name starts with", placeholder: "Name starts with…" },
  search: { label: "Name or description contains", placeholder: "Contains…" },
  key: { label: "A job’s whole key", placeholder: "Job key…" },
};

/** A search box for one parameter of the address. The key / goes to a page's first. */
export function Search({
  by,
  params,
}: {
  by: keyof typeof SEARCHES;
  params: URLSearchParams;
}): VNode {
  return (
    <input
      type="search"
      aria-label={SEARCHES[by].label}
      aria-keyshortcuts={by === "prefix" ? "/" : undefined}
      placeholder={SEARCHES[by].placeholder}
      value={params.get(by) ?? ""}
      onInput={(event) => setParams({ [by]: event.currentTarget.value })}
    />
  );
}
