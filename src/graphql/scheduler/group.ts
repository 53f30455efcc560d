import { isHeld } from "../../base/held.js";
import { isStorable } from "../../base/limits.js";
import type { Group } from "../../scheduler/decide/group.js";
import { builder } from "../builder.js";
import { connect, connectionType, pageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { DeletionResult, orHeld } from "../held.js";
import { defineNode } from "../node.js";

const MEANING = {
  name: "What a schedule gives as its `group`.",
  concurrency: "The most attempts that run at once, on all servers together.",
  rate: "The most attempts that start in any span of `per`. They are spread evenly.",
  per: "A duration, such as `1s`. Needed with `rate`.",
};

function publicId({ name }: Pick<Group, "name">, { services }: Context): string {
  return `grp_${services.db.installation}_${Buffer.from(name).toString("base64url")}`;
}

const GroupInputType = builder.inputType("GroupInput", {
  description: "A group's whole definition. It needs `concurrency`, a `rate`, or both.",
  fields: (t) => ({
    name: t.string({ required: true, description: MEANING.name }),
    concurrency: t.int({ description: MEANING.concurrency }),
    rate: t.int({ description: MEANING.rate }),
    per: t.string({ description: MEANING.per }),
  }),
});

const GroupType = builder.objectRef<Group>("Group").implement({
  description:
    "Limits that all the schedules which name it share, retries and replays included. The oldest scheduled time goes first.",
  fields: (t) => ({
    id: t.id({ resolve: (group, _, context) => publicId(group, context) }),
    name: t.exposeString("name", { description: MEANING.name }),
    concurrency: t.exposeInt("concurrency", { nullable: true, description: MEANING.concurrency }),
    rate: t.exposeInt("rate", { nullable: true, description: MEANING.rate }),
    per: t.exposeString("per", { nullable: true, description: MEANING.per }),
    running: t.int({
      description: "Its attempts that run now.",
      resolve: ({ name }, _, { load, services, caller }) =>
        load("groupRunning", name, (names) => services.schedules.runningInGroups(caller, names)),
    }),
    waiting: t.field({
      type: "SafeInt",
      description: "Its pending events that are due, but for those of paused and held schedules.",
      resolve: ({ name }, _, { load, work, services, caller }) =>
        load("groupWaiting", name, (names) =>
          work(() => services.schedules.waitingInGroups(caller, names)),
        ),
    }),
  }),
});

const GroupConnection = connectionType("Group", GroupType, { totalCount: true });

builder.queryFields((t) => ({
  group: t.field({
    type: GroupType,
    nullable: true,
    description: "Null if there is none of that name.",
    args: { name: t.arg.string({ required: true }) },
    resolve: (_, { name }, { services, caller }) => services.schedules.group(caller, name),
  }),
  groups: t.field({
    type: GroupConnection,
    description: "By name.",
    args: pageArgs(t),
    resolve: (_, args, { services, caller }) =>
      connect(args, {
        name: "groups",
        key: ["string"],
        keyOf: ({ name }: Group): [string] => [name],
        fetch: (page) => services.schedules.groups(caller, page),
        count: () => services.schedules.countGroups(caller),
      }),
  }),
}));

builder.mutationFields((t) => ({
  saveGroup: t.field({
    type: orHeld("GroupResult", GroupType),
    description: "Creates the group or replaces its limits. Running attempts go on.",
    args: { input: t.arg({ type: GroupInputType, required: true }) },
    resolve: (_, { input }, { services, caller }) => services.schedules.saveGroup(caller, input),
  }),
  deleteGroup: t.field({
    type: DeletionResult,
    description: "Held while a schedule names it.",
    args: { name: t.arg.string({ required: true }) },
    resolve: async (_, { name }, context) => {
      const deleted = await context.services.schedules.deleteGroup(context.caller, name);
      return isHeld(deleted) ? deleted : { id: publicId(deleted, context) };
    },
  }),
}));

defineNode(GroupType, "grp", async (id, context) => {
  const encoded = id.slice(publicId({ name: "" }, context).length);
  const name = Buffer.from(encoded, "base64url").toString();
  const isExact = isStorable(name) && publicId({ name }, context) === id;
  return isExact ? context.services.schedules.group(context.caller, name) : null;
});
