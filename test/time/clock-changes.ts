/** Real clock changes of every shape: forward, back, at midnight, by 30 minutes, by a whole day. */
export const CLOCK_CHANGES = [
  ["America/New_York", "2027-03-14T07:00:00Z"],
  ["America/New_York", "2027-11-07T06:00:00Z"],
  ["Europe/Berlin", "2027-03-28T01:00:00Z"],
  ["Europe/Berlin", "2027-10-31T01:00:00Z"],
  ["Australia/Lord_Howe", "2027-10-02T15:30:00Z"],
  ["Australia/Lord_Howe", "2027-04-03T15:00:00Z"],
  ["Antarctica/Troll", "2027-03-28T01:00:00Z"],
  ["Antarctica/Troll", "2027-10-31T01:00:00Z"],
  ["America/Santiago", "2024-09-08T04:00:00Z"],
  ["America/Sao_Paulo", "2018-02-18T02:00:00Z"],
  ["America/Havana", "2023-11-05T05:00:00Z"],
  ["America/Nuuk", "2025-03-30T01:00:00Z"],
  ["America/St_Johns", "2006-10-29T02:31:00Z"],
  ["Asia/Kathmandu", "1985-12-31T18:30:00Z"],
  ["Pacific/Apia", "2011-12-30T10:00:00Z"],
  ["Pacific/Kwajalein", "1969-09-30T13:00:00Z"],
].map(([zone, time]) => ({ zone, at: Date.parse(time) }));

export const ZONES = ["UTC", ...new Set(CLOCK_CHANGES.map(({ zone }) => zone))];

const formats = new Map<string, Intl.DateTimeFormat>();

/** The wall time straight from Intl's date and time fields, with none of Duly's code. */
export function wallTimeFromIntl(timeZone: string, instant: number) {
  if (!formats.has(timeZone)) {
    const style = { dateStyle: "short", timeStyle: "medium", timeZone } as const;
    formats.set(timeZone, new Intl.DateTimeFormat("sv-SE", style));
  }
  return Date.parse(`${formats.get(timeZone)!.format(instant).replace(" ", "T")}Z`);
}
