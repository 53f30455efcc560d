// Where a schedule stands among others: how far it has covered, and which come before and after it.
import type { VNode } from "preact";
import type { Event, Schedule } from "../../client/index.js";
import { href } from "../lib/route.js";
import { Card, Facts } from "../ui/page.js";
import { Time } from "../ui/values.js";

function linksTo(names: readonly string[]): (VNode | string)[] | null {
  if (names.length === 0) return null;
  const link = (name: string): VNode => (
    <a key={name} href={href(["schedules", name])}>
      {name}
    </a>
  );
  return names.flatMap((name, index) => (index === 0 ? [link(name)] : [", ", link(name)]));
}

export function Pipeline({ schedule }: { schedule: Schedule }): VNode | null {
  const { coveredThrough, followers, definition } = schedule;
  const facts = {
    "Covered through": coveredThrough && <Time at={coveredThrough} relative />,
    "Comes after": linksTo(definition.after ?? []),
    "Followed by": linksTo(followers),
  };
  if (Object.values(facts).every((fact) => fact === null)) return null;
  return (
    <Card>
      <Facts of={facts} />
    </Card>
  );
}

/** A link to the run that an event waits for, or to its place in the timeline if it has no event. */
export function Awaited({ awaited }: { awaited: NonNullable<Event["awaited"]> }): VNode {
  const { schedule, scheduled, event } = awaited;
  const address = event
    ? href(["events", event.id])
    : href(["schedules", schedule.name], { from: scheduled });
  return (
    <a href={address}>
      {schedule.name}, due <Time at={scheduled} />
    </a>
  );
}
