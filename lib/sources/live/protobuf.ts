// Reads Kubernetes' protobuf encoding into what its JSON would hold, for the fields of a layout.
// https://kubernetes.io/docs/reference/using-api/api-concepts/#protobuf-encoding

type Decoded = Record<string, unknown>;

export interface Field {
  name: string;
  /** A layout is a nested message. */
  type: "text" | "integer" | "flag" | "time" | "port" | "map" | Layout;
  repeated?: true;
  /** Protobuf sends zeros and empty strings, which JSON leaves out of most fields. */
  keepsZero?: true;
  /** JSON has its fields in the parent. */
  inline?: true;
}

/** By field number. Other fields are skipped. */
export type Layout = Readonly<Record<number, Field>>;

export const PROTOBUF = "application/vnd.kubernetes.protobuf";

const MAGIC = "k8s\0";
const [VARINT, DELIMITED] = [0, 2];

const TIME: Layout = { 1: { name: "seconds", type: "integer" } };
const INT_OR_STRING: Layout = {
  2: { name: "number", type: "integer" },
  3: { name: "name", type: "text" },
};
const MAP_ENTRY: Layout = { 1: { name: "key", type: "text" }, 2: { name: "value", type: "text" } };

/** Undefined for a reply that is not protobuf, or not whole. */
export function parseProtobuf(reply: Buffer, layout: Layout): unknown {
  if (reply.toString("latin1", 0, MAGIC.length) !== MAGIC) return undefined;
  const envelope: Layout = { 2: { name: "raw", type: layout } };
  try {
    return new Reader(reply, MAGIC.length).message(envelope, reply.length, {}).raw;
  } catch {
    return undefined;
  }
}

class Reader {
  constructor(
    private readonly bytes: Buffer,
    private at: number,
  ) {}

  message(layout: Layout, end: number, into: Decoded): Decoded {
    while (this.at < end) {
      const tag = this.varint();
      const [field, wireType] = [layout[tag >>> 3], tag & 7];
      const number = this.varint();
      if (wireType === VARINT) {
        if (field) put(into, field, field.type === "flag" ? number !== 0 : number);
      } else if (wireType === DELIMITED && this.at + number <= end) {
        const fieldEnd = this.at + number;
        if (field) this.delimited(field, fieldEnd, into);
        this.at = fieldEnd;
      } else throw new Error("Not a Kubernetes message.");
    }
    return into;
  }

  private delimited(field: Field, end: number, into: Decoded): void {
    const { name, type } = field;
    if (typeof type === "object") {
      if (field.inline) this.message(type, end, into);
      else put(into, field, this.message(type, end, {}));
    } else if (type === "map") {
      const { key, value = "" } = this.message(MAP_ENTRY, end, {});
      ((into[name] ??= {}) as Decoded)[String(key)] = value;
    } else if (type === "time") {
      const { seconds } = this.message(TIME, end, {});
      if (seconds) into[name] = new Date(Number(seconds) * 1000).toISOString().replace(".000", "");
    } else if (type === "port") {
      const port = this.message(INT_OR_STRING, end, {});
      into[name] = port.name ?? port.number ?? 0;
    } else put(into, field, this.bytes.toString("utf8", this.at, end));
  }

  /** No field that we read is negative, or beyond 2^53. */
  private varint(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      if (byte === undefined) throw new Error("The message ends early.");
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }
}

function put(into: Decoded, { name, repeated, keepsZero }: Field, value: unknown): void {
  if (repeated) ((into[name] ??= []) as unknown[]).push(value);
  else if (value || keepsZero) into[name] = value;
}
