// Saving and deleting a group. Both first take the lock that every save of a schedule takes, so no
// schedule can join a group while it is being deleted.
import { conflict, type Held, isHeld, notFound, quote } from "../../base/held.js";
import { defineGroup, type Group, type GroupInput, redefineGroup } from "../decide/group.js";
import { type Environment, TOPIC } from "../environment.js";
import {
  deleteGroupRow,
  findGroups,
  findMember,
  insertGroup,
  updateGroups,
} from "../store/groups.js";
import { lockLastId } from "../store/schedules.js";
import { transact } from "./change.js";

export function noSuchGroup(field: string, name: string): Held {
  return notFound(
    field,
    `There is no group called ${quote(name)}. Check the name, or save it first.`,
  );
}

export async function saveGroup(
  environment: Environment,
  input: GroupInput,
): Promise<Group | Held> {
  const definition = defineGroup(input);
  if (isHeld(definition)) return definition;
  return transact(environment, async (change) => {
    await lockLastId(change.tx);
    const [stored] = await findGroups(change.tx, [definition.name], "wait");
    const group = redefineGroup(stored, definition);
    await (stored ? updateGroups(change.tx, [group]) : insertGroup(change.tx, group));
    change.wake(TOPIC.dispatch);
    return group;
  });
}

export function deleteGroup(environment: Environment, name: string): Promise<Group | Held> {
  return transact(environment, async ({ tx }) => {
    await lockLastId(tx);
    const [group] = await findGroups(tx, [name], "wait");
    if (!group) return noSuchGroup("name", name);
    const member = await findMember(tx, name);
    if (member !== undefined) {
      return conflict(
        "name",
        `The schedule ${quote(member)} is in this group. Save its schedules without it, or delete them, first.`,
      );
    }
    await deleteGroupRow(tx, name);
    return group;
  });
}
