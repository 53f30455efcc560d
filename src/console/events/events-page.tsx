import type { VNode } from "preact";
import { Page } from "../ui/page.js";
import { EventList } from "./event-list.js";

export function EventsPage({ params }: { params: URLSearchParams }): VNode {
  return (
    <Page title="Events" lead="Every execution, newest first.">
      <EventList params={params} />
    </Page>
  );
}
