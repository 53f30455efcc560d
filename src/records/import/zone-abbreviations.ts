import { DAY } from "../../time/calendar.js";
import { offsetAt } from "../../time/zone.js";

/** Each knows the abbreviations that are used in its part of the world. */
const LOCALES = ["en-US", "en-GB", "en-AU", "en-IN", "en-CA", "en-IE", "en-ZA", "en-SG", "ja-JP"];

/** Reads times such as "10:15 EST" in one zone. Alone, CST or IST could be any of three. */
export class ZoneAbbreviations {
  private readonly verdicts = new Map<string, boolean>();

  constructor(private readonly zone: string) {}

  /** Null unless the zone went by this abbreviation when its clocks showed `wall`. */
  instantOf(wall: number, abbreviation: string): number | null {
    for (const offset of [offsetAt(this.zone, wall - DAY), offsetAt(this.zone, wall + DAY)]) {
      const instant = wall - offset;
      if (offsetAt(this.zone, instant) !== offset) continue;
      if (this.isCalled(abbreviation, instant, offset)) return instant;
    }
    return null;
  }

  private isCalled(abbreviation: string, instant: number, offset: number): boolean {
    const key = `${abbreviation} ${offset}`;
    let verdict = this.verdicts.get(key);
    if (verdict === undefined) {
      verdict = LOCALES.some((locale) =>
        new Intl.DateTimeFormat(locale, { timeZone: this.zone, timeZoneName: "short" })
          .formatToParts(instant)
          .some(({ type, value }) => type === "timeZoneName" && value === abbreviation),
      );
      this.verdicts.set(key, verdict);
    }
    return verdict;
  }
}
