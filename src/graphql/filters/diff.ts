import { type RecordEdit, editedSince, onlyIn } from "../../filters/diff.js";
import { countItems } from "../../records/read/reader.js";
import { checkComparable } from "../../filters/snapshots.js";
import type { Snapshot } from "../../filters/store/snapshots.js";
import type { Place, View } from "../../records/read/view.js";
import { type Held, isHeld } from "../../base/held.js";
import { builder } from "../builder.js";
import { type Connection, type PageArgs, connectionType, pageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { orHeld } from "../held.js";
import { DataRecordConnection, DataRecordType, type Source, connectRecords } from "./record.js";

interface Diff {
  source: Source;
  since: Snapshot;
}

/** `found` is the snapshot with the id `since`. */
export function diffOf(source: Source, since: string, found: Snapshot | null): Diff | Held {
  const snapshot = checkComparable(source.view, since, found);
  return isHeld(snapshot) ? snapshot : { source, since: snapshot };
}

function connectPart<Node extends Place>(
  context: Context,
  args: PageArgs,
  { source, since }: Diff,
  part: string,
  scan: (view: View, after: Place | null) => AsyncIterable<Node[]>,
): Connection<Node> {
  const name = `${source.name}:${part}:${since.id}`;
  return connectRecords(
    context,
    args,
    { ...source, name },
    {
      scan,
      count: (view) => countItems(scan(view, null)),
    },
  );
}

const RecordEditType = builder.objectRef<RecordEdit>("RecordEdit").implement({
  description: "One key's record in the snapshot named by `since`, and here.",
  fields: (t) => ({
    before: t.expose("before", { type: DataRecordType }),
    after: t.expose("after", { type: DataRecordType }),
  }),
});

const RecordEditConnection = connectionType("RecordEdit", RecordEditType, { totalCount: true });

const DiffType = builder.objectRef<Diff>("Diff").implement({
  description: "Against the snapshot named by `since`.",
  fields: (t) => ({
    entered: t.field({
      type: DataRecordConnection,
      description: "The records whose keys that snapshot does not have.",
      args: pageArgs(t),
      resolve: (diff, args, context) =>
        connectPart(context, args, diff, "entered", (view, after) =>
          onlyIn(context.services.filters.reader, view, diff.since, after),
        ),
    }),
    left: t.field({
      type: DataRecordConnection,
      description: "That snapshot's records whose keys are not here, as they were then.",
      args: pageArgs(t),
      resolve: (diff, args, context) =>
        connectPart(context, args, diff, "left", (view, after) =>
          onlyIn(context.services.filters.reader, diff.since, view, after),
        ),
    }),
    changed: t.field({
      type: RecordEditConnection,
      description: "The records that are in both, with another time or other data.",
      args: pageArgs(t),
      resolve: (diff, args, context) =>
        connectPart(context, args, diff, "changed", (view, after) =>
          editedSince(context.services.filters.reader, view, diff.since, after),
        ),
    }),
  }),
});

export const DiffResult = orHeld("DiffResult", DiffType);
