import type { CodegenConfig } from "@graphql-codegen/cli";

export default {
  // In your own project: node_modules/duly/schema/schema.graphql
  schema: "../../../schema/schema.graphql",
  documents: "src/*.tsx",
  generates: {
    "src/gql/": {
      preset: "client",
      presetConfig: { fragmentMasking: false },
      config: {
        enumsAsTypes: true,
        useTypeImports: true,
        scalars: { DateTime: "string", JSON: "unknown", SafeInt: "number" },
      },
    },
  },
} satisfies CodegenConfig;
