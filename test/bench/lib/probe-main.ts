const [name, options] = process.argv.slice(2);
process.on("disconnect", () => process.exit(1));

const { default: run } = await import(new URL(`${name}.js`, import.meta.url).href);
process.send!({ result: await run(JSON.parse(options)) });

export {};
