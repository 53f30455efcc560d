/**
 * A heap cannot tell `cache.sessions` from `cache[token]`: both are a property with a name. So a
 * report prints a name only if the program's source spells it as an identifier, or as the literal
 * name of an event that it listens to.
 */
export type Vocabulary = ReadonlySet<string>;

const TOKEN = new RegExp(
  [
    /\.(?:on|once|addListener|prependListener|addEventListener)\(\s*["'`](?<event>[\w:./-]+)["'`]/u,
    /(?<identifier>[\p{ID_Start}$_][\p{ID_Continue}$]*)/u,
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

export function vocabularyOf(sources: Iterable<string>): Vocabulary {
  const words = new Set([...ENGINE_CLASSES, ...Object.getOwnPropertyNames(globalThis)]);
  for (const source of sources) {
    for (const [, event, identifier] of source.matchAll(TOKEN)) {
      const word = identifier ?? event;
      if (word !== undefined) words.add(word);
    }
  }
  return words;
}
