export { ApiClient, type ApiReply, type ApiRequest, type Identity } from "./client";
export { loadKubeconfig, type ClusterContext, type Kubeconfig } from "./kubeconfig";
export { openLiveSource, type LiveOptions, type LiveSource } from "./source";
