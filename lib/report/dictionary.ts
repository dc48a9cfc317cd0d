/**
 * Text that most reports repeat, which deflate refers back to rather than spelling it out. It is
 * part of link format 1: changing one character breaks every link that has been sent.
 */
export const DICTIONARY_V1 = [
  '{"apiVersion":"argoproj.io/v1beta1","kind":"ArgoCD","spec":{"server":{"insecure":true,"ingress":{"enabled":true},"grpc":{"ingress":argocd-server',
  '{"apiVersion":"ray.io/v1","kind":"RayCluster","spec":{"headGroupSpec":{"enableIngress":true,"template":"workerGroupSpecs":[{"groupName":"',
  '"ray.io/cluster":"ray.io/group":"ray.io/identifier":"ray.io/node-type":"head"kuberay-operator-head-svc-head-ingress"rayproject/ray:{"name":"dashboard","port":8265',
  '{"apiVersion":"helm.cattle.io/v1","kind":"HelmChartConfig","spec":{"valuesContent":"# Other values are left out of this report.\\n","failurePolicy":"rke2-ingress-nginx',
  '{"apiVersion":"traefik.io/v1alpha1","kind":"Middleware","traefik.ingress.kubernetes.io/router.middlewares":"@kubernetescrd"',
  '{"name":"traefik","image":"docker.io/traefik:v3.","args":["--entryPoints.metrics.address=:9100/tcp","--entryPoints.web.address=:8000/tcp","--entryPoints.websecure.address=:8443/tcp","--entryPoints.websecure.http.tls=true","--providers.kubernetescrd.allowEmptyServices=true","--providers.kubernetesingress.ingressendpoint.publishedservice=',
  '"svccontroller.k3s.cattle.io/svcname":"svccontroller.k3s.cattle.io/svcnamespace":"svclb-"rancher/klipper-lb:{"apiVersion":"metallb.io/v1beta1","kind":"IPAddressPool"',
  '{"apiVersion":"v1","kind":"Node","spec":{"providerID":"://hidden"},"status":{"addresses":[{"type":"InternalIP","address":"},{"type":"Hostname"}],"nodeInfo":{"kubeletVersion":"v1.',
  '{"apiVersion":"v1","kind":"Event","type":"Warning","reason":"","message":"","lastTimestamp":"","involvedObject":{"kind":"',
  '{"apiVersion":"v1","kind":"Secret","type":"kubernetes.io/tls","notes":{"certificate":{"state":"valid","names":[""],"notBefore":,"notAfter":"cert-manager.io/cluster-issuer":"',
  '{"apiVersion":"v1","kind":"Pod","pod-template-hash":"controller-revision-hash":"},"ownerReferences":[{"kind":"ReplicaSet","name":"","controller":true}]},"spec":{"nodeName":"',
  '"status":{"phase":"Running","podIP":"10.","conditions":[{"type":"PodReadyToStartContainers","status":"True"},{"type":"Initialized","status":"True"},{"type":"Ready","status":"False"},{"type":"ContainersReady","status":"True"},{"type":"PodScheduled","status":"True"}],"containerStatuses":[{"name":"controller","ready":true,"restartCount":0,"state":{}}]}},',
  '{"apiVersion":"apps/v1","kind":"DaemonSet","status":{"observedGeneration":1,"desiredNumberScheduled":1,"updatedNumberScheduled":1,"numberReady":1}},',
  '{"apiVersion":"apps/v1","kind":"Deployment","generation":1,"spec":{"replicas":1,"template":{"metadata":{"labels":{"app":"',
  '"}},"spec":{"containers":[{"name":"controller","image":"registry.k8s.io/ingress-nginx/controller:v1.","args":["/nginx-ingress-controller","--publish-service=$(POD_NAMESPACE)/ingress-nginx-controller","--controller-class=k8s.io/ingress-nginx","--ingress-class=nginx","--configmap=$(POD_NAMESPACE)/ingress-nginx-controller","--validating-webhook=:8443"],',
  '"env":[{"name":"POD_NAMESPACE","valueFrom":{"fieldRef":{"fieldPath":"metadata.namespace"}}}],"ports":[{"name":"http","containerPort":80,"hostPort":80,"protocol":"TCP"},{"name":"https","containerPort":443,"protocol":"TCP"},{"name":"webhook","containerPort":8443,"protocol":"TCP"}],"volumeMounts":[{"mountPath":"/',
  '"readinessProbe":{"httpGet":{"port":10254,"path":"/healthz","scheme":"HTTP"}},"livenessProbe":}]}}},"status":{"observedGeneration":1,"replicas":1,"readyReplicas":1,"availableReplicas":1,"updatedReplicas":1}},',
  '{"apiVersion":"discovery.k8s.io/v1","kind":"EndpointSlice","labels":{"kubernetes.io/service-name":""}},"addressType":"IPv4","ports":[{"name":"http","port":8080,"protocol":"TCP"}],"endpoints":[{"addresses":["10."],"conditions":{"ready":true,"serving":true,"terminating":false}}]},',
  '{"apiVersion":"v1","kind":"Service","spec":{"type":"LoadBalancer","spec":{"type":"ClusterIP","clusterIP":"10.","selector":{"ports":[{"name":"https","port":443,"targetPort":"https","nodePort":3,"protocol":"TCP","appProtocol":"https"}],"externalTrafficPolicy":"Cluster","allocateLoadBalancerNodePorts":true},"status":{"loadBalancer":{}}},',
  '{"apiVersion":"networking.k8s.io/v1","kind":"IngressClass","ingressclass.kubernetes.io/is-default-class":"true"}},"spec":{"controller":"k8s.io/ingress-nginx"}},',
  '"annotations":{"kubernetes.io/ingress.class":"nginx","nginx.ingress.kubernetes.io/use-regex":"true","nginx.ingress.kubernetes.io/rewrite-target":"/$2","left-out.invalid/annotations":"(hidden)"}},',
  '"spec":{"ingressClassName":"nginx","tls":[{"hosts":[""],"secretName":""}],"rules":[{"host":"","http":{"paths":[{"path":"(/|$)(.*)","pathType":"ImplementationSpecific"{"path":"/","pathType":"Prefix","backend":{"service":{"name":"","port":{"number":80}}}}]}}]},"status":{"loadBalancer":{"ingress":[{"ip":"',
  '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"ingress-nginx-controller","namespace":"kube-system","uid":"","creationTimestamp":"202',
  '"labels":{"app.kubernetes.io/component":"controller","app.kubernetes.io/instance":"ingress-nginx","app.kubernetes.io/managed-by":"Helm","app.kubernetes.io/name":"ingress-nginx","app.kubernetes.io/part-of":"ingress-nginx","app.kubernetes.io/version":"1.","helm.sh/chart":"ingress-nginx-4."},"annotations":{"meta.helm.sh/release-name":"ingress-nginx","meta.helm.sh/release-namespace":"ingress-nginx"}},',
  '],"absent":[],"complete":{"controller-Deployment":[""],"controller-DaemonSet":[""],"controller-StatefulSet":[""],"NetworkPolicy-in-namespace":["HelmChart-all":[""],"load-balancer-provider-Deployment":["metallb","servicelb"],"pod-owner":["pod-label":["event-object":["service-selector":["slice-service":["application-name":["',
  '"webhook-service-ValidatingWebhookConfiguration":["webhook-service-MutatingWebhookConfiguration":["workload-label-Deployment":["ingress-service":["ingress-owner":["ingress-host":["ingress-aliasing":[""],"ingress-canary":[""]},"gaps":{}}',
  '{"kind":"IngressDoctorReport","version":1,"takenAt":"202","cluster":"","serverVersion":"v1.","scope":{"finding":""},"anonymised":false,"findings":[""],"withheld":[],"hosts":[""],"objects":[{"apiVersion":"networking.k8s.io/v1","kind":"Ingress","metadata":{"name":"',
].join("");
