import type { VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { ChangesPage } from "../access/changes.js";
import { TokensPage } from "../access/tokens-page.js";
import { EventPage } from "../events/event-page.js";
import { EventsPage } from "../events/events-page.js";
import { CollectionPage } from "../filters/collection-page.js";
import { FilterEditor } from "../filters/filter-editor.js";
import { FilterPage } from "../filters/filter-page.js";
import { FiltersPage } from "../filters/filters-page.js";
import { SnapshotPage } from "../filters/snapshot-page.js";
import { GroupPage } from "../groups/group-page.js";
import { GroupsPage } from "../groups/groups-page.js";
import { errorText } from "../lib/messages.js";
import type { Route } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { OverviewPage } from "../overview/overview-page.js";
import { ProblemsPage } from "../problems/problems-page.js";
import { ReportPage } from "../retention/report-page.js";
import { ReportsPage } from "../retention/reports-page.js";
import { NewSchedule, ScheduleEditor } from "../schedules/schedule-editor.js";
import { SchedulePage } from "../schedules/schedule-page.js";
import { SchedulesPage } from "../schedules/schedules-page.js";
import { NotFound, Page } from "../ui/page.js";

export function Routes({ path: [section = "", id, action], params }: Route): VNode {
  const { canWrite, prefix } = useSession();
  const [fault] = useErrorBoundary();
  if (fault) return <Page title="This page could not be shown" lead={errorText(fault)} />;
  if (!canWrite && (action === "edit" || section.startsWith("new-"))) {
    return <Page title="Read-only" lead="This token can look, but not change anything." />;
  }
  if (prefix !== null && (section === "retention" || section === "tokens"))
    return <Page title="Not for this token" lead="This page needs a token with no prefix." />;
  switch (section) {
    case "":
      return <OverviewPage />;
    case "problems":
      return <ProblemsPage params={params} />;
    case "new-schedule":
      return <NewSchedule snapshotFilter={params.get("snapshotFilter")} />;
    case "schedules":
      if (!id) return <SchedulesPage params={params} />;
      return action === "edit" ? (
        <ScheduleEditor name={id} />
      ) : (
        <SchedulePage name={id} params={params} />
      );
    case "events":
      return id ? <EventPage id={id} /> : <EventsPage params={params} />;
    case "groups":
      return id ? <GroupPage name={id} /> : <GroupsPage />;
    case "new-filter":
      return <FilterEditor collection={params.get("collection") ?? ""} />;
    case "filters":
      if (!id) return <FiltersPage />;
      return action === "edit" ? (
        <FilterEditor name={id} />
      ) : (
        <FilterPage name={id} params={params} />
      );
    case "snapshots":
      return id ? <SnapshotPage id={id} /> : <FiltersPage />;
    case "collections":
      return id ? <CollectionPage name={id} /> : <FiltersPage />;
    case "retention":
      return id ? <ReportPage id={id} /> : <ReportsPage />;
    case "changes":
      return <ChangesPage />;
    case "tokens":
      return <TokensPage />;
    default:
      return <NotFound noun="page" />;
  }
}
