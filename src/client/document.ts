// The shape of `@graphql-typed-document-node/core`, whose own types would make users install graphql.

export interface DocumentTypeDecoration<Result, Variables> {
  /** Never set. It only carries the two types. */
  __apiType?: (variables: Variables) => Result;
}

export type ResultOf<Document> =
  Document extends DocumentTypeDecoration<infer Result, infer _Variables> ? Result : never;

export type VariablesOf<Document> =
  Document extends DocumentTypeDecoration<infer _Result, infer Variables> ? Variables : never;
