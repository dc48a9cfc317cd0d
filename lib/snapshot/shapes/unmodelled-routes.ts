/** Of the route kinds that no model reads, only what says which requests they could answer. */
import { flag, list, section, text, texts } from "./common";

/** Istio's, and Gloo Edge's, which has a `virtualHost`. */
export const virtualService = {
  spec: section({
    hosts: texts,
    gateways: texts,
    http: list({
      match: list({
        uri: section({ exact: text, prefix: text }),
        gateways: texts,
      }),
    }),
    tls: list({}),
    tcp: list({}),
    virtualHost: section({ domains: texts }),
  }),
};

const prefixed = list({ conditions: list({ prefix: text }) });

export const httpProxy = {
  spec: section({
    virtualhost: section({ fqdn: text }),
    routes: prefixed,
    includes: prefixed,
    tcpproxy: section({}),
  }),
};

export const openShiftRoute = {
  spec: section({ host: text, path: text, wildcardPolicy: text }),
  status: section({ ingress: list({ host: text }) }),
};

/** F5's, for NGINX and for BIG-IP. */
export const virtualServer = {
  spec: section({ host: text, hostAliases: texts, routes: list({ path: text }) }),
};

export const transportServer = { spec: section({ host: text }) };

export const mapping = {
  spec: section({ hostname: text, host: text, host_regex: flag, prefix: text, prefix_regex: flag }),
};

export const apisixRoute = {
  spec: section({
    http: list({ match: section({ hosts: texts, paths: texts }) }),
    stream: list({ match: section({ host: text }) }),
  }),
};

export const routeGroup = { spec: section({ hosts: texts }) };
