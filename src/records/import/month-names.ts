const LANGUAGES = ["en", "de", "fr", "es", "it", "nl", "pt"];

const tables = new Map<string, Map<string, number>>();

function namesIn(language: string): Map<string, number> {
  let table = tables.get(language);
  if (table) return table;
  table = new Map(language === "en" ? [["sept", 9]] : []);
  for (const style of ["long", "short"] as const) {
    const format = new Intl.DateTimeFormat(language, { month: style, timeZone: "UTC" });
    for (let month = 1; month <= 12; month++) {
      const name = format.format(Date.UTC(2001, month - 1, 15));
      table.set(name.toLowerCase().replace(".", ""), month);
    }
  }
  tables.set(language, table);
  return table;
}

/** 1 to 12. No name means one month in one of these languages and another in the next. */
export function monthNamed(name: string): number | null {
  const folded = name.toLowerCase();
  for (const language of LANGUAGES) {
    const month = namesIn(language).get(folded);
    if (month) return month;
  }
  return null;
}
