/**
 * A value of the JSON scalar that is still the text in which it was stored. The server writes that
 * text into the reply as it is, because parsed JSON can take twenty times the memory.
 */
export class StoredJson {
  constructor(readonly text: string) {}
}
