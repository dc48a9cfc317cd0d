import { isRecord } from "@/lib/shared/collections";
import type { ServicePort } from "@/lib/snapshot/objects";
import { parseBool } from "../flags";
import { parseDuration } from "../limits";
import type { BalancerPort, BalancerProvider } from "./types";

const BETA = "service.beta.kubernetes.io/";

/** Whether a list of port numbers or names, or `*` or `true`, covers the port. */
function lists(list: string | undefined, { port, name }: ServicePort): boolean {
  const items = list?.split(",").map((item) => item.trim()) ?? [];
  return items.some((item) => ["*", "true", String(port), name].includes(item));
}

function seconds(value: string | undefined, byDefault?: number, perSecond = 1): number | undefined {
  if (value === undefined) return byDefault;
  const amount = parseDuration(value);
  return amount && amount / perSecond;
}

function listening(endsTls: boolean, readsHttp: boolean): BalancerPort["listens"] {
  return endsTls ? (readsHttp ? "https" : "tls") : readsHttp ? "http" : "tcp";
}

function switchedBy(key: string, on: string, off?: string): Partial<BalancerPort> {
  return { toSendProxyProtocol: { [key]: on }, toStopProxyProtocol: { [key]: off } };
}

const AWS = `${BETA}aws-load-balancer-`;

const aws: BalancerProvider = {
  id: "aws",
  prefixes: [AWS],
  read(get, port, { spec }) {
    const byController =
      spec?.loadBalancerClass !== undefined || ["external", "nlb-ip"].includes(get("type") ?? "");
    const isNetwork = byController || get("type") === "nlb";
    const backend = get("backend-protocol");
    const endsTls = Boolean(get("ssl-cert")) && lists(get("ssl-ports") || "*", port);
    const attribute = (name: string): boolean | undefined =>
      parseBool(
        new RegExp(`${name}.enabled=(\\w+)`).exec(get("target-group-attributes") ?? "")?.[1],
      );
    const perGroup = get("proxy-protocol-per-target-group");
    const byAttribute =
      perGroup === undefined ? attribute("proxy_protocol_v2") : lists(perGroup, port);
    // The cloud provider's own NLB ignores the annotation, so people set this in AWS instead.
    const isAutoMode = spec?.loadBalancerClass === "eks.amazonaws.com/nlb";
    const mayIgnore = isAutoMode || (isNetwork && !byController);
    const caveat = isAutoMode
      ? "EKS Auto Mode does not support the proxy-protocol annotation, and we cannot see the target group."
      : "With the type nlb, Kubernetes' own AWS provider ignores the proxy-protocol annotation, and the target group may have been changed by hand.";
    // That of a TLS listener cannot be changed.
    const listenerAttributes =
      byController && !endsTls ? get(`listener-attributes.TCP-${port.port}`) : undefined;
    const tcpIdle = /tcp\.idle_timeout\.seconds=(\d+)/.exec(listenerAttributes ?? "")?.[1];
    const hasIpTargets = get("nlb-target-type") === "ip" || get("type") === "nlb-ip";
    return {
      name: `the AWS ${isNetwork ? "Network" : "Classic"} Load Balancer`,
      listens: listening(
        endsTls,
        !isNetwork && (backend === "http" || (endsTls && backend === "https")),
      ),
      encryptsAgain: endsTls && (backend === "ssl" || (!isNetwork && backend === "https")),
      sendsProxyProtocol: get("proxy-protocol") === "*" || byAttribute === true,
      proxyProtocolCaveat: mayIgnore && byAttribute === undefined ? caveat : undefined,
      keepsSourceAddress: isNetwork && (attribute("preserve_client_ip") ?? !hasIpTargets),
      idleSeconds: isNetwork ? seconds(tcpIdle, 350) : seconds(get("connection-idle-timeout"), 60),
      ...(byAttribute === undefined && switchedBy(`${AWS}proxy-protocol`, "*")),
      ...(mayIgnore && { toSendProxyProtocol: undefined }),
      // The annotation counts for every port that has the certificate.
      toEncryptAgain:
        !lists(get("ssl-ports") || "*", { name: "http", port: 80 }) && backend !== "http"
          ? { [`${AWS}backend-protocol`]: "ssl" }
          : undefined,
    };
  },
};

const PASSES_THROUGH = {
  listens: "tcp",
  sendsProxyProtocol: false,
  keepsSourceAddress: true,
} as const;

const gcp: BalancerProvider = {
  id: "gce",
  prefixes: ["networking.gke.io/", "cloud.google.com/"],
  read: () => ({
    ...PASSES_THROUGH,
    name: "the Google Cloud load balancer",
    proxyProtocolCaveat: "A proxy or a service attachment in front of it may send it.",
  }),
};

const azure: BalancerProvider = {
  id: "azure",
  prefixes: [`${BETA}azure-`],
  read: (get) => ({
    ...PASSES_THROUGH,
    name: "the Azure Load Balancer",
    sendsProxyProtocol: parseBool(get("pls-proxy-protocol")) ?? false,
    proxyProtocolCaveat: "Only a Private Link service, or a proxy in front, sends it.",
    idleSeconds: seconds(get("load-balancer-tcp-idle-timeout"), 240, 1 / 60),
  }),
};

const DO = `${BETA}do-loadbalancer-`;

const digitalOcean: BalancerProvider = {
  id: "digitalocean",
  prefixes: [DO],
  read(get, port) {
    const name = "the DigitalOcean load balancer";
    const sendsProxyProtocol = parseBool(get("enable-proxy-protocol")) ?? false;
    if (get("type") === "REGIONAL_NETWORK")
      return {
        ...PASSES_THROUGH,
        name,
        sendsProxyProtocol,
        proxyProtocolCaveat: "The type REGIONAL_NETWORK passes packets on as they are.",
      };
    const passes = parseBool(get("tls-passthrough")) ?? false;
    const hasCertificate = Boolean(get("certificate-id") ?? get("certificate-name"));
    const isPlainPort = lists(get("http-ports"), port);
    const isSecure =
      lists(get("tls-ports") ?? (hasCertificate || passes ? "443" : ""), port) ||
      lists(get("http2-ports"), port) ||
      (!isPlainPort && /^http[s23]$/.test(get("protocol") ?? ""));
    const plain = listening(false, isPlainPort || get("protocol") === "http");
    return {
      name,
      listens: isSecure ? (hasCertificate && !passes ? "https" : "tcp") : plain,
      sendsProxyProtocol,
      keepsSourceAddress: get("type") === "REGIONAL" ? false : undefined,
      idleSeconds: seconds(get("http-idle-timeout-seconds"), 60),
      redirectsToHttps: port.port === 80 && parseBool(get("redirect-http-to-https")),
      ...switchedBy(`${DO}enable-proxy-protocol`, "true", "false"),
    };
  },
};

const HETZNER = "load-balancer.hetzner.cloud/";

const hetzner: BalancerProvider = {
  id: "hcloud",
  prefixes: [HETZNER],
  read(get, port) {
    const protocol = get("protocol");
    const sends = parseBool(get("uses-proxyprotocol"));
    return {
      name: "the Hetzner load balancer",
      listens: protocol === "http" || protocol === "https" ? protocol : "tcp",
      sendsProxyProtocol: sends ?? false,
      proxyProtocolCaveat:
        sends === undefined ? "The cloud controller may turn it on for every Service." : undefined,
      keepsSourceAddress: false,
      idleSeconds: seconds(get("http-timeout-idle")),
      redirectsToHttps: port.port === 80 && parseBool(get("http-redirect-http")),
      ...switchedBy(`${HETZNER}uses-proxyprotocol`, "true", "false"),
    };
  },
};

const SCALEWAY = `${BETA}scw-loadbalancer-`;

const scaleway: BalancerProvider = {
  id: "scaleway",
  prefixes: [SCALEWAY],
  read(get, port) {
    // Either certificates for every port, or groups such as 443:id,id;8443:id.
    const endsTls = (get("certificate-ids") ?? "")
      .split(";")
      .some((group) => (group.includes(":") ? group.startsWith(`${port.port}:`) : group !== ""));
    const version = ["proxy-protocol-v1", "proxy-protocol-v2", "send-proxy-v2"].find((name) =>
      lists(get(name), port),
    );
    return {
      name: "the Scaleway load balancer",
      listens: listening(endsTls, lists(get("protocol-http"), port)),
      encryptsAgain: endsTls && lists(get("http-backend-tls"), port),
      sendsProxyProtocol: version !== undefined,
      keepsSourceAddress: false,
      idleSeconds: seconds(get("timeout-client"), 600),
      ...switchedBy(`${SCALEWAY}${version ?? "proxy-protocol-v2"}`, "true", "false"),
    };
  },
};

const OCI = `${BETA}oci-load-balancer-`;
const OCI_NETWORK = "oci-network-load-balancer.oraclecloud.com/";

const oci: BalancerProvider = {
  id: "oci",
  prefixes: [OCI, OCI_NETWORK, "oci.oraclecloud.com/"],
  read(get, port, { metadata: { annotations = {} }, spec }) {
    if (annotations["oci.oraclecloud.com/load-balancer-type"]?.toLowerCase() === "nlb")
      return {
        name: "the OCI network load balancer",
        listens: "tcp",
        sendsProxyProtocol: annotations[`${OCI_NETWORK}is-ppv2-enabled`]?.toLowerCase() === "true",
        keepsSourceAddress:
          parseBool(annotations[`${OCI_NETWORK}is-preserve-source`]) ??
          spec?.externalTrafficPolicy === "Local",
        ...switchedBy(`${OCI_NETWORK}is-ppv2-enabled`, "true", "false"),
      };
    const endsTls = Boolean(get("tls-secret")) && lists(get("ssl-ports"), port);
    const readsHttp = /^(http|grpc)$/i.test(get("backend-protocol") ?? "");
    return {
      name: "the OCI load balancer",
      listens: listening(endsTls, readsHttp),
      encryptsAgain: endsTls && Boolean(get("tls-backendset-secret")),
      sendsProxyProtocol: /^[12]$/.test(get("connection-proxy-protocol-version") ?? ""),
      keepsSourceAddress: false,
      idleSeconds: seconds(get("connection-idle-timeout"), readsHttp ? 60 : 300),
      ...switchedBy(`${OCI}connection-proxy-protocol-version`, "2"),
    };
  },
};

const LINODE = `${BETA}linode-loadbalancer-`;

/** The two fields that we read of a Linode `port-*` annotation. */
export function linodePortSettings(json: string | undefined): Record<string, string | undefined> {
  try {
    const parsed: unknown = JSON.parse(json ?? "{}");
    const text = (key: string): string | undefined =>
      isRecord(parsed) && typeof parsed[key] === "string" ? parsed[key] : undefined;
    return { protocol: text("protocol"), "proxy-protocol": text("proxy-protocol") };
  } catch {
    return {};
  }
}

const linode: BalancerProvider = {
  id: "linode",
  prefixes: [LINODE],
  read(get, port) {
    const own = linodePortSettings(get(`port-${port.port}`));
    const protocol = (own.protocol ?? get("default-protocol"))?.toLowerCase();
    const version = own["proxy-protocol"] ?? get("default-proxy-protocol") ?? get("proxy-protocol");
    const listens = protocol === "http" || protocol === "https" ? protocol : "tcp";
    return {
      name: "the Linode NodeBalancer",
      listens,
      sendsProxyProtocol: /^v[12]$/.test(version ?? ""),
      keepsSourceAddress: false,
      ...(!own["proxy-protocol"] &&
        listens === "tcp" &&
        switchedBy(`${LINODE}default-proxy-protocol`, "v2", "none")),
    };
  },
};

const OPENSTACK = "loadbalancer.openstack.org/";

const openStack: BalancerProvider = {
  id: "openstack",
  prefixes: [OPENSTACK],
  read(get) {
    const endsTls = Boolean(get("default-tls-container-ref"));
    const addsAddress = parseBool(get("x-forwarded-for")) ?? false;
    return {
      name: "the OpenStack load balancer",
      // Octavia adds X-Forwarded-For at most, so the controller learns no scheme from it.
      listens: endsTls ? "tls" : listening(false, addsAddress),
      sendsProxyProtocol: /^(true|v[12])$/.test(get("proxy-protocol") ?? ""),
      idleSeconds: seconds(get("timeout-client-data"), 50, 1000),
      ...(!addsAddress && switchedBy(`${OPENSTACK}proxy-protocol`, "true", "false")),
    };
  },
};

/** Each follows its cloud controller's annotations. */
export const PROVIDERS = [aws, digitalOcean, hetzner, scaleway, oci, linode, openStack, azure, gcp];
