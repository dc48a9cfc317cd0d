export interface DnsResult {
  /** What the host resolves to here. */
  addresses: string[];
  /** Why there are none. */
  problem?: string;
  /** What the cluster publishes for this route: IP addresses or a load balancer's name. */
  published: string[];
  /** Whether DNS leads to one of them. Missing when either side has no address. */
  matches?: boolean;
}

export interface ConnectionResult {
  address: string;
  port: number;
  /** `published`: the host's DNS record was passed over. */
  via: "dns" | "published";
  state: "connected" | "refused" | "timeout" | "unreachable";
}

export type CertificateFault = "name" | "expired" | "untrusted";

export interface ServedCertificate {
  subject: string;
  issuer: string;
  names: string[];
  notAfter: string;
  /** Why a client would refuse it, as data and in words. */
  faults: CertificateFault[];
  problem?: string;
}

/** What one request met. No body is read, and no header is kept but these. */
export interface Exchange {
  connection: ConnectionResult;
  certificate?: ServedCertificate;
  status?: number;
  location?: string;
  server?: string;
  /** Why no status came, once connected. */
  failure?: "timeout" | "closed" | "tls" | "not-http";
  milliseconds: number;
}

/** An observation beside a trace. It is never part of a finding, an id or a digest. */
export interface Probe extends Partial<Exchange> {
  url: string;
  method: string;
  sentAt: string;
  dns: DnsResult;
  /** Whether the reply is one that the trace allows. Missing when either is not known. */
  agrees?: boolean;
  summary: string;
}
