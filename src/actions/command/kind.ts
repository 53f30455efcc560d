// The command action: an executable file from the server's own folder, in any language. The API
// names it and sets JOB_ variables, and nothing else that it sends reaches a path, an argument or
// a shell. A command is not sandboxed, and Duly puts no limit on its memory.
import { constants } from "node:os";
import { messageOf } from "../../base/errors.js";
import { isHeld, notFound, quote } from "../../base/held.js";
import type {
  ActionKind,
  ActionRunner,
  AttemptContext,
  AttemptOutcome,
  TaskEvent,
} from "../kind.js";
import type { AttemptLogs } from "../logs/attempt-logs.js";
import { asChoices, refuseUnlisted } from "../named.js";
import { childEnvironment } from "../processes.js";
import { type Command, type CommandInput, defineCommand } from "./define.js";
import type { CommandFolder } from "./folder.js";
import { runProgram } from "./run-program.js";

export interface Parts {
  commands: CommandFolder;
  logs: AttemptLogs;
}

export const commandKind: ActionKind<CommandInput, Command, Parts> = {
  inWords: ({ name }) => `command ${name}`,
  refuseTenant: (caller, { name }) => refuseUnlisted(caller, "name", name),
  secrets: () => ({ env: null }),
  open,
};

function open({ commands, logs }: Parts): ActionRunner<CommandInput, Command> {
  const running = new Map<AbortController, Promise<unknown>>();

  async function attempt(
    command: Command,
    event: TaskEvent,
    { signal, traceparent }: AttemptContext,
  ): Promise<AttemptOutcome> {
    const file = commands.files.get(command.name);
    if (!file) return { error: `This server has no command ${quote(command.name)}.` };
    try {
      signal.throwIfAborted();
      const log = logs.open(event);
      const env = environmentOf(command, event, traceparent);
      const input = `${JSON.stringify(event)}\n`;
      let hasPrinted = false;
      const onOutput = (chunk: Buffer): void => {
        hasPrinted ||= /\S/.test(chunk.toString());
        log.print(chunk);
      };
      const exitCode = await runProgram({ file, env, input, onOutput, signal });
      const outcome =
        signal.aborted && exitCode !== 0
          ? { error: messageOf(signal.reason) }
          : outcomeOfExit(exitCode, command);
      await log.end(exitCode);
      return command.alertOnOutput && hasPrinted ? { ...outcome, alertWithLog: true } : outcome;
    } catch (error) {
      return { error: `The command could not start: ${messageOf(error)}` };
    }
  }

  return {
    define(input, previous) {
      const { files, names } = commands;
      // During a rolling deploy, a server that lacks the command can still edit the rest.
      if (!files.has(input.name) && input.name !== previous?.name) {
        const advice =
          names.length === 0
            ? "Start it with --commands and a folder of executable files."
            : "Use one of the names in `commands`. A new file needs chmod +x, and is found within seconds.";
        const message = `This server has no command called ${quote(input.name)}. ${advice}`;
        return notFound("name", message, asChoices(names));
      }
      const definition = defineCommand(input, previous);
      return isHeld(definition) ? definition : { definition };
    },
    requirementOf: ({ name }) => requirementOf(name),
    get provides() {
      return commands.names.map(requirementOf);
    },
    dependencyOf: ({ name }) => ({ type: "task", name }),
    run(command, event, context) {
      const stopping = new AbortController();
      const signal = AbortSignal.any([context.signal, stopping.signal]);
      const outcome = attempt(command, event, { signal, traceparent: context.traceparent });
      running.set(stopping, outcome);
      return outcome.finally(() => running.delete(stopping));
    },
    canBeStopped: () => true,
    async stop() {
      for (const stopping of running.keys()) stopping.abort("Duly is shutting down.");
      await Promise.all(running.values());
    },
  };
}

/** No task file has a slash in its name, so a command is never taken for a task. */
function requirementOf(name: string): string {
  return `command/${name}`;
}

function environmentOf(
  { env }: Command,
  event: TaskEvent,
  traceparent: string | undefined,
): NodeJS.ProcessEnv {
  const inherited = Object.entries(childEnvironment()).filter(
    ([name]) => !name.startsWith("DULY_"),
  );
  return {
    ...Object.fromEntries([...inherited, ...env.map(({ name, value }) => [name, value] as const)]),
    DULY_EVENT_ID: event.id,
    DULY_SCHEDULE: event.schedule,
    DULY_SCHEDULED: event.scheduled,
    DULY_NOMINAL: event.nominal,
    DULY_ATTEMPT: String(event.attempt),
    DULY_WINDOW_FROM: event.window?.from ?? "",
    DULY_WINDOW_TO: event.window?.to ?? "",
    TRACEPARENT: traceparent,
  };
}

/** Quotes nothing that the command printed, since a read-only token sees errors and not logs. */
function outcomeOfExit(code: number | null, { permanentExitCodes }: Command): AttemptOutcome {
  if (code === 0) return { error: null };
  if (code === null) return { error: "The command's process group was killed." };
  const signal = Object.entries(constants.signals).find(([, number]) => number === code - 128);
  const error = `The command exited with code ${code}${signal ? `, as it does after ${signal[0]}` : ""}.`;
  return { error, final: permanentExitCodes.includes(code) };
}
