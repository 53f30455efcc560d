import { GraphQLError, valueFromASTUntyped } from "graphql";
import { formatInstant, parseInstant } from "../time/instant.js";
import { builder } from "./builder.js";

builder.scalarType("DateTime", {
  description: "RFC 3339 with an offset on the way in; UTC with milliseconds on the way out.",
  serialize: formatInstant,
  parseValue: (value) => {
    const instant = typeof value === "string" ? parseInstant(value) : null;
    if (instant !== null) return instant;
    throw new GraphQLError(
      "A DateTime is a real date and time with an offset, such as 2026-03-10T09:00:00Z.",
    );
  },
});

builder.scalarType("JSON", {
  description: "Any JSON value.",
  serialize: (value) => value,
  parseValue: (value) => value,
  parseLiteral: (node, variables) => valueFromASTUntyped(node, variables),
});

builder.scalarType("SafeInt", {
  description: "A whole number up to 2^53 - 1.",
  serialize: (value) => value,
  parseValue: (value) => {
    if (typeof value === "number" && Number.isSafeInteger(value)) return value;
    throw new GraphQLError("A SafeInt is a whole number up to 2^53 - 1.");
  },
});
