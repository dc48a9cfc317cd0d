import type { ControllerSettings } from "@/lib/snapshot/controller-settings";
import type { Labels, Service, ServicePort } from "@/lib/snapshot/objects";

/** What a provider makes of one port of a LoadBalancer Service. */
export interface BalancerPort {
  /** For a sentence: "the AWS Network Load Balancer". */
  name: string;
  /** `tcp` passes bytes on unread. `tls` decrypts them, and `http` and `https` read the request too. */
  listens: "tcp" | "tls" | "http" | "https";
  /** After ending TLS, it opens a new TLS connection to the controller. */
  encryptsAgain?: boolean;
  sendsProxyProtocol: boolean;
  /** Why the truth about the PROXY protocol may be the opposite. */
  proxyProtocolCaveat?: string;
  /** Packets reach the node from the client's own address. Missing when that varies. */
  keepsSourceAddress?: boolean;
  /** Missing when it is not known. */
  idleSeconds?: number;
  redirectsToHttps?: boolean;
  /** The annotations that would change this, where it is sure that they work. Undefined removes one. */
  toSendProxyProtocol?: Labels;
  toStopProxyProtocol?: Record<string, string | undefined>;
  toEncryptAgain?: Labels;
}

export interface BalancerProvider {
  /** The scheme of its Nodes' `providerID`. */
  id: string;
  /** What its annotations start with. */
  prefixes: string[];
  /** `get` takes the rest of an annotation's key, after the first prefix. */
  read(
    get: (name: string) => string | undefined,
    port: ServicePort,
    service: Service,
  ): BalancerPort;
}

/** A port on which a controller's pods take requests. */
export interface PodListener {
  port: number;
  speaks: "http" | "tls" | "either";
  /** What it answers to plain HTTP when it speaks TLS. */
  statusForPlain: number;
  proxyProtocol: "required" | "accepted" | "off";
  /** It takes the PROXY protocol's port 443 to mean HTTPS. */
  readsSchemeFromProxyProtocol?: boolean;
  trustsForwardedHeaders: boolean;
  toAcceptProxyProtocol: ControllerSettings;
  toStopProxyProtocol?: ControllerSettings;
  toTrustForwardedHeaders: ControllerSettings;
}

/** One way from a client to a controller's pods. */
export interface BalancerHop extends BalancerPort {
  service: Service;
  port: ServicePort;
  /** Missing when we cannot tell who provides the load balancer. */
  provider?: string;
  /** Missing when the target port is none that we know the controller to listen on. */
  listener?: PodListener;
  endsTls: boolean;
  addsForwardedHeaders: boolean;
  clientAddress: "kept" | "in-proxy-protocol" | "in-header" | "lost" | "unknown";
}
