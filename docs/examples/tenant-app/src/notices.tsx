import type { CombinedError } from "@urql/preact";
import { graphql } from "./gql";
import type { HeldFragment } from "./gql/graphql";

graphql(`
  fragment Held on Held {
    __typename
    message
    choices
  }
`);

/** Duly would have had to guess, so it did nothing, and says why. */
export function Held({
  held,
  onChoice,
}: {
  held: HeldFragment;
  onChoice?: (choice: string) => unknown;
}) {
  return (
    <div role="alert">
      <p>{held.message}</p>
      {onChoice &&
        held.choices.map((choice) => (
          <button key={choice} onClick={() => onChoice(choice)}>
            {choice}
          </button>
        ))}
    </div>
  );
}

/** The request itself failed, as with a revoked token or no server. */
export function Failure({ error }: { error: CombinedError }) {
  return <p role="alert">{error.graphQLErrors[0]?.message ?? "The server did not answer."}</p>;
}
