import type { ComponentChildren, VNode } from "preact";
import { useEffect, useId } from "preact/hooks";
import { errorText, isUnanswered } from "../lib/messages.js";
import { useSession } from "../lib/session.js";
import type { Loaded } from "../lib/use-query.js";
import { plural } from "../lib/words.js";

interface PageProps {
  title: string;
  parent?: { label: string; href: string };
  badge?: ComponentChildren;
  lead?: ComponentChildren;
  actions?: ComponentChildren;
  /** Its title says how things stand, so the tab need not add that. */
  isHeadline?: boolean;
  children?: ComponentChildren;
}

export function Page(props: PageProps): VNode {
  const { title, parent, badge, lead, actions, isHeadline, children } = props;
  const { outage, problemCount } = useSession();
  const standing = !isHeadline && (outage ?? (problemCount > 0 && plural(problemCount, "problem")));
  const tabTitle = `${standing ? `(${standing}) ` : ""}${title} · Duly`;
  useEffect(() => {
    document.title = tabTitle;
  }, [tabTitle]);
  return (
    <>
      <div class="page-head">
        <div>
          {parent && (
            <a class="parent" href={parent.href}>
              {parent.label}
            </a>
          )}
          <div class="row">
            <h1>{title}</h1>
            {badge}
          </div>
          {lead && <p class="muted">{lead}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </>
  );
}

interface CardProps {
  title?: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, actions, children }: CardProps): VNode {
  const id = useId();
  return (
    <section class="card" aria-labelledby={title && id}>
      {(title || actions) && (
        <div class="card-head">
          {title && <h2 id={id}>{title}</h2>}
          {actions && <div class="row">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function NotFound({ noun }: { noun: string }): VNode {
  return (
    <Page title={`No such ${noun}`}>
      <Card>
        <Empty title="It may have been deleted, or the address mistyped.">
          <a href="#/">Go to the overview</a>
        </Empty>
      </Card>
    </Page>
  );
}

interface AwaitProps<Data> {
  query: Loaded<Data>;
  children: (data: Data) => ComponentChildren;
}

/** Shows the last answer even when a refresh fails; the shell says when the server is away. */
export function Await<Data>({ query: { data, error }, children }: AwaitProps<Data>): VNode {
  return (
    <>
      {error && (data === undefined || !isUnanswered(error)) && (
        <p class="notice bad" role="alert">
          {errorText(error)}
        </p>
      )}
      {data === undefined ? !error && <p class="loading">Loading…</p> : children(data)}
    </>
  );
}

/** Terms with their values. One without a value is left out. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(of).map(([term, value]) =>
        value == null || value === false ? null : (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </div>
        ),
      )}
    </dl>
  );
}
