import { builder } from "./builder.js";

export const PathType = builder.enumType("Path", {
  description: "FAULTY shows the usual mistake, for comparison. Only the three dry runs have it.",
  values: ["REQUIRED", "FAULTY"] as const,
});
