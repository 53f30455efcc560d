// Imports a task file whatever `type` its package.json has. tsx's own `tsImport` cannot do this
// alone: outside a "type": "module" package it refuses top-level await in TypeScript.
import nodeModule, { createRequire, register } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Task } from "../kind.js";
import { messageOf } from "../../base/errors.js";

const AS_MODULE = "?duly-as-module";

type Resolve = (
  specifier: string,
  context: object,
  next: (specifier: string, context: object) => object,
) => object;

let typeScript: Promise<void> | undefined;

/** Runs the file's top level, so it belongs in a child process and never in the server. */
export async function loadTask(file: string, name = "default"): Promise<Task> {
  const url = pathToFileURL(file).href;
  const exports = await (file.endsWith(".ts") ? importTypeScript(url) : importJavaScript(url));
  // Compiled to CommonJS, an export lies one level further down.
  const task = [exports, exportOf(exports, "default")]
    .map((each) => exportOf(each, name))
    .find((each) => typeof each === "function");
  if (task) return task as Task;
  const which = name === "default" ? "its default export" : `the export ${JSON.stringify(name)}`;
  throw new Error(`it has no function as ${which}`);
}

async function importJavaScript(url: string): Promise<unknown> {
  try {
    return await import(url);
  } catch (error) {
    // `npm init` writes "type": "commonjs", under which Node refuses a module's syntax in .js.
    const isModuleSyntax = /Unexpected token 'export'|import statement outside/.test(
      messageOf(error),
    );
    if (!isModuleSyntax) throw error;
    await (typeScript ??= registerTypeScript());
    return createRequire(url)(fileURLToPath(url));
  }
}

async function importTypeScript(url: string): Promise<unknown> {
  await (typeScript ??= registerTypeScript());
  try {
    return await import(url);
  } catch (error) {
    // Outside a "type": "module" package, tsx compiles to CommonJS, which has no top-level await.
    if (!messageOf(error).includes("Top-level await")) throw error;
    forceModuleFormat(url + AS_MODULE);
    return import(url + AS_MODULE);
  }
}

/** Imported from here, tsx is found in Duly's own install wherever the task file is. */
async function registerTypeScript(): Promise<void> {
  const [esm, commonJs] = await Promise.all([import("tsx/esm/api"), import("tsx/cjs/api")]);
  commonJs.register();
  esm.register();
}

/** Where Node has synchronous hooks, tsx uses them, and they come before any asynchronous one. */
function forceModuleFormat(url: string): void {
  const resolved = { url, format: "module", shortCircuit: true };
  const { registerHooks } = nodeModule as { registerHooks?: (hooks: { resolve: Resolve }) => void };
  if (registerHooks) {
    registerHooks({
      resolve: (specifier, context, next) =>
        specifier === url ? resolved : next(specifier, context),
    });
    return;
  }
  const hook = `const resolved = ${JSON.stringify(resolved)};
    export const resolve = (specifier, context, next) =>
      specifier === resolved.url ? resolved : next(specifier, context);`;
  register(`data:text/javascript,${encodeURIComponent(hook)}`);
}

function exportOf(exports: unknown, name: string): unknown {
  return typeof exports === "object" && exports !== null && Object.hasOwn(exports, name)
    ? Reflect.get(exports, name)
    : undefined;
}
