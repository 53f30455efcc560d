// Saves and deletes groups. A save of a schedule keeps its group from being deleted until it commits.
import { checkOwnName, sees } from "../../access/caller.js";
import { editsBetween } from "../../access/changes.js";
import { conflict, type Held, isHeld, notFound, quote } from "../../base/held.js";
import { defineGroup, type Group, type GroupInput, redefineGroup } from "../decide/group.js";
import { type Asked, TOPIC } from "../environment.js";
import {
  deleteGroupRow,
  findGroups,
  findMember,
  insertGroup,
  updateGroups,
} from "../store/groups.js";
import { lockLastId } from "../store/schedules.js";
import { type Change, transact } from "./change.js";
import { refuseOwnGroup } from "./tenant-limits.js";

export function noSuchGroup(field: string, name: string): Held {
  return notFound(
    field,
    `There is no group called ${quote(name)}. Check the name, or save it first.`,
  );
}

export async function saveGroup(environment: Asked, input: GroupInput): Promise<Group | Held> {
  const definition = defineGroup(input);
  if (isHeld(definition)) return definition;
  const { caller } = environment;
  const refusal =
    checkOwnName(caller, "name", definition.name) ?? refuseOwnGroup(caller, definition.name);
  if (refusal) return refusal;
  return transact(environment, async (change) => {
    await lockLastId(change.tx);
    const [stored] = await findGroups(change.tx, [definition.name], "wait");
    const group = redefineGroup(stored, definition);
    await (stored ? updateGroups(change.tx, [group]) : insertGroup(change.tx, group));
    noteGroup(change, group.name, stored, group);
    change.wake(TOPIC.dispatch);
    return group;
  });
}

export function deleteGroup(environment: Asked, name: string): Promise<Group | Held> {
  return transact(environment, async (change) => {
    const { tx } = change;
    const { caller } = environment;
    if (!sees(caller, name)) return noSuchGroup("name", name);
    const refusal = refuseOwnGroup(caller, name);
    if (refusal) return refusal;
    const [group] = await findGroups(tx, [name], "delete");
    if (!group) return noSuchGroup("name", name);
    const member = await findMember(tx, name);
    if (member !== undefined) {
      const which = sees(caller, member) ? `The schedule ${quote(member)}` : "A schedule";
      return conflict(
        "name",
        `${which} is in this group. Save its schedules without it, or delete them, first.`,
      );
    }
    await deleteGroupRow(tx, name);
    noteGroup(change, name, group);
    return group;
  });
}

function noteGroup(change: Change, name: string, before?: Group, after?: Group): void {
  const limits = (group?: Group): object | null =>
    group ? { concurrency: group.concurrency, rate: group.rate, per: group.per } : null;
  for (const edit of editsBetween("GROUP", name, limits(before), limits(after))) change.note(edit);
}
