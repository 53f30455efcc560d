import { readFileSync, writeFileSync } from "node:fs";
import type { CodegenConfig } from "@graphql-codegen/cli";
import { preset } from "@graphql-codegen/client-preset";

// The operations live in .graphql files, so the preset's graphql() tag would go unused.
const documentsOnly: typeof preset = {
  ...preset,
  buildGeneratesSection: async (options) =>
    (await preset.buildGeneratesSection(options)).filter((file) =>
      file.filename.endsWith("/graphql.ts"),
    ),
};

const output = {
  preset: documentsOnly,
  presetConfig: { fragmentMasking: false },
  config: {
    documentMode: "string",
    enumsAsTypes: true,
    useTypeImports: true,
    strictScalars: true,
    scalars: {
      ID: "string",
      DateTime: { input: "string | Date", output: "string" },
      JSON: "unknown",
      SafeInt: "number",
    },
  },
};

/** The published types may name no library, and codegen has no setting for this import. */
function importOwnDocumentType(): void {
  const file = "src/client/generated/graphql.ts";
  const code = readFileSync(file, "utf8");
  writeFileSync(file, code.replace("@graphql-typed-document-node/core", "../document.js"));
}

export default {
  hooks: { afterAllFileWrite: importOwnDocumentType },
  schema: "schema/schema.graphql",
  generates: {
    "src/client/generated/": { ...output, documents: "schema/operations/*.graphql" },
    "src/console/generated/": {
      ...output,
      documents: ["src/console/operations.graphql", "schema/operations/fragments.graphql"],
    },
  },
} satisfies CodegenConfig;
