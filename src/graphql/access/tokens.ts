import type { Caller, Scope } from "../../access/caller.js";
import type { Token } from "../../access/tokens.js";
import { builder, type SchemaTypes } from "../builder.js";
import { connect, connectionType, pageArgs } from "../connection.js";
import { DeletionResult, orHeld } from "../held.js";

const MEANING = {
  name: "Its `actor` in the record of changes.",
  prefix:
    "Only the schedules, groups, filters and collections whose names start with this exist for it.",
  tasks: "The tasks and commands that it may name.",
  webhookOrigins: "The origins that its webhooks may call, such as `https://hooks.example.com`.",
  group: "The group that is set on every schedule that it saves. It cannot change that group.",
  maxSchedules: "A save that would leave more schedules than this under its prefix is held.",
  minInterval: "A save of a cadence with triggers closer together than this duration is held.",
  expiresAt: "From then on it is refused.",
};

const AccessType = builder.enumType("Access", {
  description: "READ_ONLY changes nothing, and sees no secret or log.",
  values: ["FULL", "READ_ONLY"] as const,
});

const scopeFields = (t: PothosSchemaTypes.ObjectFieldBuilder<SchemaTypes, Scope>) => ({
  access: t.expose("access", { type: AccessType }),
  prefix: t.exposeString("prefix", { nullable: true, description: MEANING.prefix }),
  tasks: t.exposeStringList("tasks", {
    nullable: true,
    description: `${MEANING.tasks} Null, for all, where there is no prefix.`,
  }),
  webhookOrigins: t.exposeStringList("webhookOrigins", {
    nullable: true,
    description: `${MEANING.webhookOrigins} Null, for all, where there is no prefix.`,
  }),
  group: t.exposeString("group", { nullable: true, description: MEANING.group }),
  maxSchedules: t.exposeInt("maxSchedules", { nullable: true, description: MEANING.maxSchedules }),
  minInterval: t.exposeString("minInterval", { nullable: true, description: MEANING.minInterval }),
  expiresAt: t.expose("expiresAt", {
    type: "DateTime",
    nullable: true,
    description: MEANING.expiresAt,
  }),
});

const GrantType = builder.objectRef<Caller>("Grant").implement({
  description: "Who a request is from, and what it may do.",
  fields: (t) => ({
    actor: t.exposeString("actor", { description: "Its name in the record of changes." }),
    ...scopeFields(t),
  }),
});

const TokenType = builder.objectRef<Token>("Token").implement({
  description: "A stored token, without its secret.",
  fields: (t) => ({
    name: t.exposeString("name", { description: MEANING.name }),
    ...scopeFields(t),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    createdBy: t.exposeString("createdBy", { description: "The actor that created it." }),
  }),
});

const TokenInputType = builder.inputType("TokenInput", {
  description: "What a new token allows.",
  fields: (t) => ({
    name: t.string({ required: true, description: MEANING.name }),
    access: t.field({ type: AccessType, required: true }),
    prefix: t.string({
      description: `${MEANING.prefix} End it with a separator, as in \`acme/\`.`,
    }),
    tasks: t.stringList({ description: `${MEANING.tasks} It needs a prefix. By default none.` }),
    webhookOrigins: t.stringList({
      description: `${MEANING.webhookOrigins} It needs a prefix. By default none.`,
    }),
    group: t.string({ description: `${MEANING.group} It needs a prefix.` }),
    maxSchedules: t.int({ description: `${MEANING.maxSchedules} It needs a prefix.` }),
    minInterval: t.string({ description: `${MEANING.minInterval} It needs a prefix.` }),
    expiresAt: t.field({ type: "DateTime", description: MEANING.expiresAt }),
  }),
});

const NewTokenType = builder.objectRef<{ name: string; secret: string }>("NewToken").implement({
  description: "A token that was just created.",
  fields: (t) => ({
    name: t.exposeString("name"),
    secret: t.exposeString("secret", {
      description: "Send it as `Authorization: Bearer`. It is shown only this once.",
    }),
  }),
});

const TokenConnection = connectionType("Token", TokenType, { totalCount: false });

builder.queryFields((t) => ({
  access: t.field({
    type: AccessType,
    description: "What this request's token allows.",
    resolve: (_, __, { caller }) => caller.access,
  }),
  grant: t.field({
    type: GrantType,
    description: "All that this request's token or sign-in allows.",
    resolve: (_, __, { caller }) => caller,
  }),
  tokens: t.field({
    type: TokenConnection,
    description: "The stored tokens by name, also expired ones. Empty to a token with a prefix.",
    args: pageArgs(t),
    resolve: (_, args, { services, caller }) =>
      connect(args, {
        name: "tokens",
        key: ["string"],
        keyOf: ({ name }: Token): [string] => [name],
        fetch: (page) => services.tokens.list(caller, page),
      }),
  }),
}));

builder.mutationFields((t) => ({
  createToken: t.field({
    type: orHeld("NewTokenResult", NewTokenType),
    description: "Needs a full token with no prefix. Held on a server that needs no token.",
    args: { input: t.arg({ type: TokenInputType, required: true }) },
    resolve: (_, { input }, { services, caller }) => services.tokens.create(caller, input),
  }),
  revokeToken: t.field({
    type: DeletionResult,
    description:
      "Every server refuses it at once, and ends its subscriptions within five seconds. Its schedules go on.",
    args: { name: t.arg.string({ required: true }) },
    resolve: (_, { name }, { services, caller }) => services.tokens.revoke(caller, name),
  }),
}));
