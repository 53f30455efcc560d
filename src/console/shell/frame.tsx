import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { href, restoreScroll, useRoute } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { Routes } from "./routes.js";

const SECTIONS = [
  { label: "Overview", path: [], covers: ["", "problems"] },
  { label: "Schedules", path: ["schedules"], covers: ["schedules", "new-schedule"] },
  { label: "Events", path: ["events"], covers: ["events"] },
  { label: "Groups", path: ["groups"], covers: ["groups"] },
  {
    label: "Filters",
    path: ["filters"],
    covers: ["filters", "new-filter", "snapshots", "collections"],
  },
  { label: "Retention", path: ["retention"], covers: ["retention"], forOperator: true },
  { label: "Changes", path: ["changes"], covers: ["changes"] },
  { label: "Tokens", path: ["tokens"], covers: ["tokens"], forOperator: true },
];

type FrameProps = Record<"status" | "alert" | "banners" | "footer", ComponentChildren>;

export function Frame({ status, alert, banners, footer }: FrameProps): VNode {
  const route = useRoute();
  const { prefix } = useSession();
  const sections = SECTIONS.filter(({ forOperator }) => !forOperator || prefix === null);
  const page = href(route.path);
  const main = useRef<HTMLElement>(null);
  const firstPage = useRef<string | null>(page);

  // What a page load would do for someone on a keyboard or a screen reader.
  useLayoutEffect(() => {
    if (firstPage.current === page) return undefined;
    firstPage.current = null;
    main.current?.focus({ preventScroll: true });
    return restoreScroll();
  }, [page]);
  useEffect(() => {
    addEventListener("keydown", focusSearch);
    return () => removeEventListener("keydown", focusSearch);
  }, []);

  return (
    <>
      <header>
        <button type="button" class="skip" onClick={() => main.current?.focus()}>
          Skip to content
        </button>
        <div class="top">
          <a class="brand" href="#/">
            Duly
          </a>
          <nav aria-label="Sections">
            {sections.map(({ label, path, covers }) => (
              <a
                key={label}
                href={href(path)}
                aria-current={covers.includes(route.path[0] ?? "") ? "page" : undefined}
              >
                {label}
              </a>
            ))}
          </nav>
          <div class="row status">{status}</div>
        </div>
        {banners}
      </header>
      {alert && (
        <p class="banner bad pinned" role="alert">
          {alert}
        </p>
      )}
      <main ref={main} tabIndex={-1}>
        <Routes key={page} {...route} />
      </main>
      <footer class="row">{footer}</footer>
    </>
  );
}

function focusSearch(event: KeyboardEvent): void {
  const search = document.querySelector<HTMLElement>("input[type=search]");
  if (event.key !== "/" || !search || document.activeElement?.matches("input, textarea, select"))
    return;
  event.preventDefault();
  search.focus();
}
