// The types of the client's methods: one for each root field, taken from that field's document.
import type { ResultOf, VariablesOf } from "./document.js";
import type { REQUESTS, SUBSCRIPTIONS } from "./generated/operations.js";
import type { SubscribeOptions } from "./subscribe.js";
import type { CallArguments, RequestOptions } from "./transport.js";

type Requests = typeof REQUESTS;
type Subscriptions = typeof SUBSCRIPTIONS;
type FieldOf<Document> = ResultOf<Document>[keyof ResultOf<Document>];

export type RequestMethods = {
  [Field in keyof Requests]: (
    ...call: CallArguments<VariablesOf<Requests[Field]>, RequestOptions>
  ) => Promise<FieldOf<Requests[Field]>>;
};

export type SubscriptionMethods = {
  [Field in keyof Subscriptions]: (
    ...call: CallArguments<VariablesOf<Subscriptions[Field]>, SubscribeOptions>
  ) => AsyncIterableIterator<FieldOf<Subscriptions[Field]>>;
};
