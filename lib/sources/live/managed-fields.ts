// Quotes inside a JSON string are escaped, so these bytes can only be the keys themselves.
const MARKER = Buffer.from('"fieldsType":"FieldsV1","fieldsV1":{');
const [QUOTE, BACKSLASH, OPEN, CLOSE] = Buffer.from('"\\{}');

/**
 * Empties, in place, every field set of `managedFields` in a reply. No check reads them, and their
 * thousands of tiny objects cost more to parse and collect than all the rest.
 */
export function withoutFieldSets(json: Buffer): Buffer {
  let [kept, from] = [0, 0];
  for (let at = json.indexOf(MARKER); at >= 0; at = json.indexOf(MARKER, from)) {
    const inside = at + MARKER.length;
    json.copyWithin(kept, from, inside);
    kept += inside - from;
    from = closingBrace(json, inside);
  }
  json.copyWithin(kept, from);
  return json.subarray(0, kept + json.length - from);
}

/** Of the object that is open at `start`, or the end of a reply that was cut short. */
function closingBrace(json: Buffer, start: number): number {
  const { length } = json;
  let depth = 1;
  for (let at = start; at < length; at++) {
    const byte = json[at];
    if (byte === QUOTE) {
      while (++at < length && json[at] !== QUOTE) if (json[at] === BACKSLASH) at++;
    } else if (byte === OPEN) depth++;
    else if (byte === CLOSE && --depth === 0) return at;
  }
  return length;
}
