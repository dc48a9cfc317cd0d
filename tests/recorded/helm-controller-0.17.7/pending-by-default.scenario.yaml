- action: create
  writes: []
  changed:
    - apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: rke2-ingress-nginx-controller, namespace: kube-system, uid: daemonset-rke2-ingress-nginx-controller-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: rke2-ingress-nginx, app.kubernetes.io/managed-by: Helm, app.kubernetes.io/name: rke2-ingress-nginx, app.kubernetes.io/version: 0.47.0, helm.sh/chart: rke2-ingress-nginx-3.34.001}, annotations: {deprecated.daemonset.template.generation: '1', meta.helm.sh/release-name: rke2-ingress-nginx, meta.helm.sh/release-namespace: kube-system}}
      spec: {template: {metadata: {labels: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: rke2-ingress-nginx, app.kubernetes.io/name: rke2-ingress-nginx}}, spec: {hostNetwork: true, containers: [{name: rke2-ingress-nginx-controller, image: rancher/nginx-ingress-controller:nginx-0.47.0-hardened1, args: [/nginx-ingress-controller, '--publish-service=$(POD_NAMESPACE)/rke2-ingress-nginx-controller', '--ingress-class=nginx', '--configmap=kube-system/rke2-ingress-nginx-controller'], env: [{name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}], ports: [{name: http, containerPort: 80, hostPort: 80, protocol: TCP}, {name: https, containerPort: 443, hostPort: 443, protocol: TCP}], readinessProbe: {httpGet: {port: 10254, path: /healthz, scheme: HTTP}}, livenessProbe: {httpGet: {port: 10254, path: /healthz, scheme: HTTP}}}]}}}
      status: {observedGeneration: 1, desiredNumberScheduled: 1, updatedNumberScheduled: 1, numberReady: 1}
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: rke2-ingress-nginx-controller-2, namespace: kube-system, labels: {kubernetes.io/service-name: rke2-ingress-nginx-controller}}
      addressType: IPv4
      ports: [{name: http, port: 80, protocol: TCP}, {name: https, port: 443, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: helm.cattle.io/v1
      kind: HelmChart
      metadata: {name: rke2-ingress-nginx, namespace: kube-system, uid: helmchart-rke2-ingress-nginx-1, creationTimestamp: '2026-01-01T00:00:00Z', annotations: {helmcharts.cattle.io/managed-by: helm-controller}, finalizers: [wrangler.cattle.io/on-helm-chart-remove]}
      spec: {failurePolicy: reinstall, set: {controller.admissionWebhooks.enabled: 'false'}}
      status: {jobName: helm-install-rke2-ingress-nginx}
    - apiVersion: batch/v1
      kind: Job
      metadata: {name: helm-install-rke2-ingress-nginx, namespace: kube-system, uid: job-helm-install-rke2-ingress-nginx-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {helmcharts.helm.cattle.io/chart: rke2-ingress-nginx, objectset.rio.cattle.io/hash: 791396978ec2fd7dbe3d942644e55a095a7bb4bb}, ownerReferences: [{kind: HelmChart, name: rke2-ingress-nginx, uid: helmchart-rke2-ingress-nginx-1, controller: false}]}
      status: {succeeded: 1, conditions: [{type: Suspended, status: 'False', reason: JobResumed, message: Job resumed}, {type: SuccessCriteriaMet, status: 'True', reason: CompletionsReached, message: Reached expected number of succeeded pods}, {type: Complete, status: 'True', reason: CompletionsReached, message: Reached expected number of succeeded pods}]}
    - apiVersion: v1
      kind: Pod
      metadata: {name: rke2-ingress-nginx-controller-1, namespace: kube-system, uid: pod-rke2-ingress-nginx-controller-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: rke2-ingress-nginx, app.kubernetes.io/name: rke2-ingress-nginx, controller-revision-hash: 7bcf7944d4, pod-template-generation: '1'}, ownerReferences: [{kind: DaemonSet, name: rke2-ingress-nginx-controller, uid: daemonset-rke2-ingress-nginx-controller-1, controller: true}]}
      spec: {hostNetwork: true, nodeName: node-1, containers: [{name: rke2-ingress-nginx-controller, image: rancher/nginx-ingress-controller:nginx-0.47.0-hardened1, args: [/nginx-ingress-controller, '--publish-service=$(POD_NAMESPACE)/rke2-ingress-nginx-controller', '--ingress-class=nginx', '--configmap=kube-system/rke2-ingress-nginx-controller'], env: [{name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}], ports: [{name: http, containerPort: 80, hostPort: 80, protocol: TCP}, {name: https, containerPort: 443, hostPort: 443, protocol: TCP}], readinessProbe: {httpGet: {port: 10254, path: /healthz, scheme: HTTP}}, livenessProbe: {httpGet: {port: 10254, path: /healthz, scheme: HTTP}}}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: v1
      kind: Service
      metadata: {name: rke2-ingress-nginx-controller, namespace: kube-system, uid: service-rke2-ingress-nginx-controller-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: rke2-ingress-nginx, app.kubernetes.io/managed-by: Helm, app.kubernetes.io/name: rke2-ingress-nginx, app.kubernetes.io/version: 0.47.0, helm.sh/chart: rke2-ingress-nginx-3.34.001}, annotations: {meta.helm.sh/release-name: rke2-ingress-nginx, meta.helm.sh/release-namespace: kube-system}}
      spec: {type: LoadBalancer, selector: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: rke2-ingress-nginx, app.kubernetes.io/name: rke2-ingress-nginx}, ports: [{name: http, port: 80, targetPort: http, protocol: TCP}, {name: https, port: 443, targetPort: https, protocol: TCP}], externalTrafficPolicy: Cluster, allocateLoadBalancerNodePorts: true}
      status: {loadBalancer: {}}
  deleted: []
- action: fix
  check: load-balancer-pending
  slug: turn-off-service
  writes:
    - object: {kind: HelmChartConfig, name: rke2-ingress-nginx, namespace: kube-system}
      create: {apiVersion: helm.cattle.io/v1, kind: HelmChartConfig, metadata: {name: rke2-ingress-nginx, namespace: kube-system}, spec: {failurePolicy: reinstall, valuesContent: "controller:\n  service:\n    enabled: false\n  publishService:\n    enabled: false\n"}}
  changed:
    - apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: rke2-ingress-nginx-controller, namespace: kube-system, uid: daemonset-rke2-ingress-nginx-controller-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: rke2-ingress-nginx, app.kubernetes.io/managed-by: Helm, app.kubernetes.io/name: rke2-ingress-nginx, app.kubernetes.io/version: 0.47.0, helm.sh/chart: rke2-ingress-nginx-3.34.001}, annotations: {deprecated.daemonset.template.generation: '2', meta.helm.sh/release-name: rke2-ingress-nginx, meta.helm.sh/release-namespace: kube-system}}
      spec: {template: {metadata: {labels: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: rke2-ingress-nginx, app.kubernetes.io/name: rke2-ingress-nginx}}, spec: {hostNetwork: true, containers: [{name: rke2-ingress-nginx-controller, image: rancher/nginx-ingress-controller:nginx-0.47.0-hardened1, args: [/nginx-ingress-controller, '--ingress-class=nginx', '--configmap=kube-system/rke2-ingress-nginx-controller'], ports: [{name: http, containerPort: 80, hostPort: 80, protocol: TCP}, {name: https, containerPort: 443, hostPort: 443, protocol: TCP}], readinessProbe: {httpGet: {port: 10254, path: /healthz, scheme: HTTP}}, livenessProbe: {httpGet: {port: 10254, path: /healthz, scheme: HTTP}}}]}}}
      status: {observedGeneration: 2, desiredNumberScheduled: 1, updatedNumberScheduled: 1, numberReady: 1}
    - apiVersion: helm.cattle.io/v1
      kind: HelmChartConfig
      metadata: {name: rke2-ingress-nginx, namespace: kube-system, uid: helmchartconfig-rke2-ingress-nginx-1, creationTimestamp: '2026-01-01T00:00:00Z'}
      spec: {valuesContent: "controller:\n  service:\n    enabled: false\n  publishService:\n    enabled: false\n", failurePolicy: reinstall}
    - apiVersion: batch/v1
      kind: Job
      metadata: {name: helm-install-rke2-ingress-nginx, namespace: kube-system, uid: job-helm-install-rke2-ingress-nginx-2, creationTimestamp: '2026-01-01T00:00:00Z', labels: {helmcharts.helm.cattle.io/chart: rke2-ingress-nginx, objectset.rio.cattle.io/hash: 791396978ec2fd7dbe3d942644e55a095a7bb4bb}, ownerReferences: [{kind: HelmChart, name: rke2-ingress-nginx, uid: helmchart-rke2-ingress-nginx-1, controller: false}]}
      status: {succeeded: 1, conditions: [{type: Suspended, status: 'False', reason: JobResumed, message: Job resumed}, {type: SuccessCriteriaMet, status: 'True', reason: CompletionsReached, message: Reached expected number of succeeded pods}, {type: Complete, status: 'True', reason: CompletionsReached, message: Reached expected number of succeeded pods}]}
    - apiVersion: v1
      kind: Pod
      metadata: {name: rke2-ingress-nginx-controller-3, namespace: kube-system, uid: pod-rke2-ingress-nginx-controller-3-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: rke2-ingress-nginx, app.kubernetes.io/name: rke2-ingress-nginx, controller-revision-hash: 5bb7766d87, pod-template-generation: '2'}, ownerReferences: [{kind: DaemonSet, name: rke2-ingress-nginx-controller, uid: daemonset-rke2-ingress-nginx-controller-1, controller: true}]}
      spec: {hostNetwork: true, nodeName: node-1, containers: [{name: rke2-ingress-nginx-controller, image: rancher/nginx-ingress-controller:nginx-0.47.0-hardened1, args: [/nginx-ingress-controller, '--ingress-class=nginx', '--configmap=kube-system/rke2-ingress-nginx-controller'], ports: [{name: http, containerPort: 80, hostPort: 80, protocol: TCP}, {name: https, containerPort: 443, hostPort: 443, protocol: TCP}], readinessProbe: {httpGet: {port: 10254, path: /healthz, scheme: HTTP}}, livenessProbe: {httpGet: {port: 10254, path: /healthz, scheme: HTTP}}}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
  deleted:
    - EndpointSlice/kube-system/rke2-ingress-nginx-controller-2
    - Pod/kube-system/rke2-ingress-nginx-controller-1
    - Service/kube-system/rke2-ingress-nginx-controller
- action: undo
  writes:
    - object: {kind: HelmChartConfig, namespace: kube-system, name: rke2-ingress-nginx}
      delete: true
  changed:
    - apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: rke2-ingress-nginx-controller, namespace: kube-system, uid: daemonset-rke2-ingress-nginx-controller-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: rke2-ingress-nginx, app.kubernetes.io/managed-by: Helm, app.kubernetes.io/name: rke2-ingress-nginx, app.kubernetes.io/version: 0.47.0, helm.sh/chart: rke2-ingress-nginx-3.34.001}, annotations: {deprecated.daemonset.template.generation: '3', meta.helm.sh/release-name: rke2-ingress-nginx, meta.helm.sh/release-namespace: kube-system}}
      spec: {template: {metadata: {labels: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: rke2-ingress-nginx, app.kubernetes.io/name: rke2-ingress-nginx}}, spec: {hostNetwork: true, containers: [{name: rke2-ingress-nginx-controller, image: rancher/nginx-ingress-controller:nginx-0.47.0-hardened1, args: [/nginx-ingress-controller, '--publish-service=$(POD_NAMESPACE)/rke2-ingress-nginx-controller', '--ingress-class=nginx', '--configmap=kube-system/rke2-ingress-nginx-controller'], env: [{name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}], ports: [{name: http, containerPort: 80, hostPort: 80, protocol: TCP}, {name: https, containerPort: 443, hostPort: 443, protocol: TCP}], readinessProbe: {httpGet: {port: 10254, path: /healthz, scheme: HTTP}}, livenessProbe: {httpGet: {port: 10254, path: /healthz, scheme: HTTP}}}]}}}
      status: {observedGeneration: 3, desiredNumberScheduled: 1, updatedNumberScheduled: 1, numberReady: 1}
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: rke2-ingress-nginx-controller-5, namespace: kube-system, labels: {kubernetes.io/service-name: rke2-ingress-nginx-controller}}
      addressType: IPv4
      ports: [{name: http, port: 80, protocol: TCP}, {name: https, port: 443, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: batch/v1
      kind: Job
      metadata: {name: helm-install-rke2-ingress-nginx, namespace: kube-system, uid: job-helm-install-rke2-ingress-nginx-3, creationTimestamp: '2026-01-01T00:00:00Z', labels: {helmcharts.helm.cattle.io/chart: rke2-ingress-nginx, objectset.rio.cattle.io/hash: 791396978ec2fd7dbe3d942644e55a095a7bb4bb}, ownerReferences: [{kind: HelmChart, name: rke2-ingress-nginx, uid: helmchart-rke2-ingress-nginx-1, controller: false}]}
      status: {succeeded: 1, conditions: [{type: Suspended, status: 'False', reason: JobResumed, message: Job resumed}, {type: SuccessCriteriaMet, status: 'True', reason: CompletionsReached, message: Reached expected number of succeeded pods}, {type: Complete, status: 'True', reason: CompletionsReached, message: Reached expected number of succeeded pods}]}
    - apiVersion: v1
      kind: Pod
      metadata: {name: rke2-ingress-nginx-controller-4, namespace: kube-system, uid: pod-rke2-ingress-nginx-controller-4-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: rke2-ingress-nginx, app.kubernetes.io/name: rke2-ingress-nginx, controller-revision-hash: 7bcf7944d4, pod-template-generation: '3'}, ownerReferences: [{kind: DaemonSet, name: rke2-ingress-nginx-controller, uid: daemonset-rke2-ingress-nginx-controller-1, controller: true}]}
      spec: {hostNetwork: true, nodeName: node-1, containers: [{name: rke2-ingress-nginx-controller, image: rancher/nginx-ingress-controller:nginx-0.47.0-hardened1, args: [/nginx-ingress-controller, '--publish-service=$(POD_NAMESPACE)/rke2-ingress-nginx-controller', '--ingress-class=nginx', '--configmap=kube-system/rke2-ingress-nginx-controller'], env: [{name: POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}], ports: [{name: http, containerPort: 80, hostPort: 80, protocol: TCP}, {name: https, containerPort: 443, hostPort: 443, protocol: TCP}], readinessProbe: {httpGet: {port: 10254, path: /healthz, scheme: HTTP}}, livenessProbe: {httpGet: {port: 10254, path: /healthz, scheme: HTTP}}}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: v1
      kind: Service
      metadata: {name: rke2-ingress-nginx-controller, namespace: kube-system, uid: service-rke2-ingress-nginx-controller-2, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: rke2-ingress-nginx, app.kubernetes.io/managed-by: Helm, app.kubernetes.io/name: rke2-ingress-nginx, app.kubernetes.io/version: 0.47.0, helm.sh/chart: rke2-ingress-nginx-3.34.001}, annotations: {meta.helm.sh/release-name: rke2-ingress-nginx, meta.helm.sh/release-namespace: kube-system}}
      spec: {type: LoadBalancer, selector: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: rke2-ingress-nginx, app.kubernetes.io/name: rke2-ingress-nginx}, ports: [{name: http, port: 80, targetPort: http, protocol: TCP}, {name: https, port: 443, targetPort: https, protocol: TCP}], externalTrafficPolicy: Cluster, allocateLoadBalancerNodePorts: true}
      status: {loadBalancer: {}}
  deleted:
    - HelmChartConfig/kube-system/rke2-ingress-nginx
    - Pod/kube-system/rke2-ingress-nginx-controller-3
