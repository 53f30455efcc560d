import type { Snapshot } from "../../filters/api.js";
import type { Diff } from "../../filters/diff.js";
import { countItems } from "../../records/read/reader.js";
import type { Position, View } from "../../records/read/view.js";
import { type Held, isHeld } from "../../base/held.js";
import { builder } from "../builder.js";
import { type Connection, type PageArgs, connectionType, pageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { orHeld } from "../held.js";
import {
  DataRecordConnection,
  DataRecordType,
  type ShownRecord,
  type Source,
  connectRecords,
  showFor,
} from "./record.js";

interface SourceDiff {
  source: Source;
  diff: Diff;
}

/** `found` is the snapshot with the id `since`. */
export function diffOf(
  context: Context,
  source: Source,
  since: string,
  found: Snapshot | null,
): SourceDiff | Held {
  const diff = context.services.filters.diff(since, found, source.view);
  return isHeld(diff) ? diff : { source, diff };
}

function connectPart<Item, Node extends Position>(
  context: Context,
  args: PageArgs,
  { source, diff }: SourceDiff,
  part: string,
  scan: (view: View, after: Position | null) => AsyncIterable<Item[]>,
  show: (item: Item) => Node,
): Connection<Node> {
  const name = `${source.name}:${part}:${diff.since.id}`;
  const count = (view: View): Promise<number> => countItems(scan(view, null));
  return connectRecords(context, args, { ...source, name }, { scan, show, count });
}

const RecordEditType = builder
  .objectRef<{ before: ShownRecord; after: ShownRecord }>("RecordEdit")
  .implement({
    description: "One key's record in the snapshot named by `since`, and here.",
    fields: (t) => ({
      before: t.expose("before", { type: DataRecordType }),
      after: t.expose("after", { type: DataRecordType }),
    }),
  });

const RecordEditConnection = connectionType("RecordEdit", RecordEditType, { totalCount: true });

const DiffType = builder.objectRef<SourceDiff>("Diff").implement({
  description: "Against the snapshot named by `since`.",
  fields: (t) => {
    const records = (part: "entered" | "left", description: string) =>
      t.field({
        type: DataRecordConnection,
        description,
        args: pageArgs(t),
        resolve: (own, args, context, info) => {
          const scan = own.diff[part].bind(own.diff);
          return connectPart(context, args, own, part, scan, showFor(context, info));
        },
      });
    return {
      entered: records("entered", "The records whose keys that snapshot does not have."),
      left: records("left", "That snapshot's records whose keys are not here, as they were then."),
      changed: t.field({
        type: RecordEditConnection,
        description: "The records that are in both, with another time or other data.",
        args: pageArgs(t),
        resolve: (own, args, context, info) => {
          const show = showFor(context, info);
          return connectPart(
            context,
            args,
            own,
            "changed",
            (view, after) => own.diff.changed(view, after),
            (edit) => ({ ...edit, before: show(edit.before), after: show(edit.after) }),
          );
        },
      }),
    };
  },
});

export const DiffResult = orHeld("DiffResult", DiffType);
