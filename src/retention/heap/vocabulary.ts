import { type LineFinder, lineFinder } from "./source-lines.js";

/**
 * A heap cannot tell `cache.sessions` from `cache[token]`: both are a property with a name. So a
 * report prints a name only if the program's source spells it as an identifier, or as the literal
 * name of an event that it listens to. Node's source has most everyday words, so it vouches only
 * for the names of Node's own things.
 */
export interface Vocabulary {
  /** Whether any source has the word. Enough for a name that cannot be data, such as a variable's. */
  has(word: string): boolean;
  /** Whether the source of the task or its packages has it. */
  isTasks(word: string): boolean;
  isClass(word: string): boolean;
  isKey(word: string, holderClass: string): boolean;
  lineOf: LineFinder;
}

export interface Source {
  url?: string;
  text: string;
  isRuntime: boolean;
}

/** Captures the name of an event, or an identifier. All else is matched only to be passed over. */
const TOKEN = new RegExp(
  [
    /\.(?:on|once|addListener|prependListener|addEventListener)\(\s*["'`]([\w:./-]+)["'`]/u,
    /([\p{ID_Start}$_][\p{ID_Continue}$]*)/u,
    /\/\/.*/u,
    /\/\*[^]*?\*\//u,
    /"[^"\\\n]*(?:\\[^][^"\\\n]*)*"/u,
    /'[^'\\\n]*(?:\\[^][^'\\\n]*)*'/u,
    /`[^`\\]*(?:\\[^][^`\\]*)*`/u,
    // A regular expression, whose quotes must not be taken for the start of a string.
    /[(,=:!&|?[]\s*\/(?![*/])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\//u,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gu",
);

/** Classes that the engine makes objects of, though no source need name them. */
const ENGINE_CLASSES = ["Generator", "AsyncGenerator", "Arguments", "Module", "global"];

const ENGINE_KEYS = ["prototype", "__proto__"];
const CLASS_DECLARATION = /\b(?:class|function)\s+(_?[A-Z]\w*)|\b([A-Z]\w*) = class\b/g;
/** What a task fills with keys of its own, whatever Node's source declares. */
const PLAIN_CLASSES = ["Object", "Array", "Function", "Map", "Set", "Error", "Proxy"];
/** Such as `_events`, which Node also puts on a task's subclasses. */
const INTERNAL_KEY = /^(?:_|k[A-Z])/;

export function vocabularyOf(sources: readonly Source[]): Vocabulary {
  const task = { words: new Set(ENGINE_KEYS), classes: new Set(PLAIN_CLASSES) };
  const runtime = { words: new Set<string>(), classes: new Set(["process"]) };
  for (const { text, isRuntime } of sources) {
    const { words, classes } = isRuntime ? runtime : task;
    for (let token = TOKEN.exec(text); token; token = TOKEN.exec(text)) {
      const word = token[1] ?? token[2];
      if (word !== undefined) words.add(word);
    }
    for (const [, declared, assigned] of text.matchAll(CLASS_DECLARATION))
      classes.add((declared ?? assigned)!);
  }
  const globals = new Set([...ENGINE_CLASSES, ...Object.getOwnPropertyNames(globalThis)]);
  return {
    lineOf: lineFinder(sources),
    has: (word) => task.words.has(word) || runtime.words.has(word) || globals.has(word),
    isTasks: (word) => task.words.has(word),
    isClass: (word) => task.words.has(word) || runtime.classes.has(word) || globals.has(word),
    isKey(word, holderClass) {
      if (task.words.has(word)) return true;
      if (holderClass === "global") return globals.has(word);
      if (!runtime.words.has(word) || PLAIN_CLASSES.includes(holderClass)) return false;
      const isNodes = runtime.classes.has(holderClass) && !task.classes.has(holderClass);
      return isNodes || INTERNAL_KEY.test(word);
    },
  };
}
