import { type DocumentNode, getOperationAST, parse } from "graphql";
import { quote } from "../base/held.js";

type Fetch = (request: Request) => Promise<Response>;

/**
 * GraphQL ignores a variable that the operation does not declare, so a misspelt argument would
 * quietly mean its default. This refuses it. It is for the typed client's requests alone.
 */
export function refusingUnknownArguments(fetch: Fetch): Fetch {
  return async (request) => {
    const { query, variables } = (await request.clone().json()) as {
      query: string;
      variables?: object | null;
    };
    const known = declaredIn(query);
    const unknown = known && Object.keys(variables ?? {}).find((name) => !known.includes(name));
    if (unknown == null) return fetch(request);
    const remedy = known?.length ? `Use one of: ${known.join(", ")}.` : "It takes none.";
    const message = `${quote(unknown)} is not an argument of this call. ${remedy}`;
    return Response.json(
      { errors: [{ message, extensions: { code: "BAD_USER_INPUT" } }] },
      { status: 400 },
    );
  };
}

/** Null unless the text is one operation. The server says what is wrong with it. */
function declaredIn(query: string): string[] | null {
  let document: DocumentNode;
  try {
    document = parse(query);
  } catch {
    return null;
  }
  const variables = getOperationAST(document)?.variableDefinitions;
  return variables?.map(({ variable }) => variable.name.value) ?? null;
}
