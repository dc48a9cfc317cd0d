/** What the Gateway API says for every implementation. Models and checks build on it. */
export * from "./attachment";
export * from "./backends";
export * from "./certificates";
export * from "./gateways";
export * from "./grants";
export * from "./hostnames";
export * from "./listeners";
export * from "./lookups";
export * from "./namespaces";
export * from "./origin";
