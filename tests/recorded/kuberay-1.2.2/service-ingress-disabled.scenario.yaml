- action: create
  writes: []
  changed:
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: llm-head-svc-1, namespace: ray, labels: {kubernetes.io/service-name: llm-head-svc}}
      addressType: IPv4
      ports: [{name: dashboard, port: 8265, protocol: TCP}, {name: serve, port: 8000, protocol: TCP}, {name: metrics, port: 8080, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: llm-raycluster-1-head-svc-1, namespace: ray, labels: {kubernetes.io/service-name: llm-raycluster-1-head-svc}}
      addressType: IPv4
      ports: [{name: dashboard, port: 8265, protocol: TCP}, {name: serve, port: 8000, protocol: TCP}, {name: metrics, port: 8080, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: llm-serve-svc-1, namespace: ray, labels: {kubernetes.io/service-name: llm-serve-svc}}
      addressType: IPv4
      ports: [{name: serve, port: 8000, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: v1
      kind: Pod
      metadata: {name: llm-raycluster-1-head-1, namespace: ray, uid: pod-llm-raycluster-1-head-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: llm-raycluster-1, ray.io/group: headgroup, ray.io/identifier: llm-raycluster-1-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head, ray.io/serve: 'true'}, ownerReferences: [{kind: RayCluster, name: llm-raycluster-1, uid: raycluster-llm-raycluster-1-1, controller: true}]}
      spec: {nodeName: node-1, containers: [{name: ray, image: rayproject/ray:2.52.1, env: [{name: RAY_USAGE_STATS_EXTRA_TAGS, value: kuberay_version=v1.2.2;kuberay_crd=RayService}], ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}, {name: metrics, containerPort: 8080, protocol: TCP}], readinessProbe: {}, livenessProbe: {}}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {name: llm-raycluster-1, namespace: ray, uid: raycluster-llm-raycluster-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {ray.io/originated-from-cr-name: llm, ray.io/originated-from-crd: RayService}, annotations: {kubernetes.io/ingress.class: nginx, ray.io/hash-without-replicas-and-workers-to-delete: KKPA3BABI910J73FUEMOGRQ4LKIADVQI, ray.io/kuberay-version: v1.2.2, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayService, name: llm, uid: rayservice-llm-1, controller: true}]}
      spec: {headGroupSpec: {enableIngress: false, rayStartParams: {}, template: {metadata: {}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}]}]}}}}
      status: {state: ready}
    - apiVersion: ray.io/v1
      kind: RayService
      metadata: {name: llm, namespace: ray, uid: rayservice-llm-1, creationTimestamp: '2026-01-01T00:00:00Z', annotations: {kubernetes.io/ingress.class: nginx}}
      spec: {rayClusterConfig: {headGroupSpec: {enableIngress: false, rayStartParams: {}, template: {spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}]}]}}}}}
      status: {pendingServiceStatus: {}}
    - apiVersion: v1
      kind: Service
      metadata: {name: llm-head-svc, namespace: ray, uid: service-llm-head-svc-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {ray.io/identifier: llm-head, ray.io/node-type: head, ray.io/originated-from-cr-name: llm, ray.io/originated-from-crd: RayService}, ownerReferences: [{kind: RayService, name: llm, uid: rayservice-llm-1, controller: true}]}
      spec: {type: ClusterIP, clusterIP: None, selector: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: llm-raycluster-1, ray.io/identifier: llm-raycluster-1-head, ray.io/node-type: head}, ports: [{name: dashboard, port: 8265, targetPort: 8265, protocol: TCP, appProtocol: tcp}, {name: metrics, port: 8080, targetPort: 8080, protocol: TCP, appProtocol: tcp}, {name: serve, port: 8000, targetPort: 8000, protocol: TCP, appProtocol: tcp}], publishNotReadyAddresses: true}
      status: {loadBalancer: {}}
    - apiVersion: v1
      kind: Service
      metadata: {name: llm-raycluster-1-head-svc, namespace: ray, uid: service-llm-raycluster-1-head-svc-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: llm-raycluster-1, ray.io/identifier: llm-raycluster-1-head, ray.io/node-type: head}, ownerReferences: [{kind: RayCluster, name: llm-raycluster-1, uid: raycluster-llm-raycluster-1-1, controller: true}]}
      spec: {type: ClusterIP, clusterIP: None, selector: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: llm-raycluster-1, ray.io/identifier: llm-raycluster-1-head, ray.io/node-type: head}, ports: [{name: dashboard, port: 8265, targetPort: 8265, protocol: TCP, appProtocol: tcp}, {name: metrics, port: 8080, targetPort: 8080, protocol: TCP, appProtocol: tcp}, {name: serve, port: 8000, targetPort: 8000, protocol: TCP, appProtocol: tcp}], publishNotReadyAddresses: true}
      status: {loadBalancer: {}}
    - apiVersion: v1
      kind: Service
      metadata: {name: llm-serve-svc, namespace: ray, uid: service-llm-serve-svc-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {ray.io/originated-from-cr-name: llm, ray.io/originated-from-crd: RayService, ray.io/serve: llm-serve}, ownerReferences: [{kind: RayService, name: llm, uid: rayservice-llm-1, controller: true}]}
      spec: {type: ClusterIP, selector: {ray.io/cluster: llm-raycluster-1, ray.io/serve: 'true'}, ports: [{name: serve, port: 8000, targetPort: 8000, protocol: TCP}]}
      status: {loadBalancer: {}}
  deleted: []
- action: fix
  check: ray-ingress-disabled
  slug: enable
  writes:
    - object: {kind: RayCluster, namespace: ray, name: llm-raycluster-1}
      patch: [{op: replace, path: /spec/headGroupSpec/enableIngress, value: true}, {op: add, path: /metadata/annotations/nginx.ingress.kubernetes.io~1rewrite-target, value: /$1}]
  changed:
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: llm-raycluster-1-head-ingress, namespace: ray, uid: ingress-llm-raycluster-1-head-ingress-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: llm-raycluster-1, ray.io/identifier: llm-raycluster-1-head}, annotations: {nginx.ingress.kubernetes.io/rewrite-target: /$1, ray.io/hash-without-replicas-and-workers-to-delete: KKPA3BABI910J73FUEMOGRQ4LKIADVQI, ray.io/kuberay-version: v1.2.2, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayCluster, name: llm-raycluster-1, uid: raycluster-llm-raycluster-1-1, controller: true}]}
      spec: {ingressClassName: nginx, rules: [{http: {paths: [{path: /llm-raycluster-1/(.*), pathType: Exact, backend: {service: {name: llm-raycluster-1-head-svc, port: {number: 8265}}}}]}}]}
      status: {loadBalancer: {}}
    - apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {name: llm-raycluster-1, namespace: ray, uid: raycluster-llm-raycluster-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {ray.io/originated-from-cr-name: llm, ray.io/originated-from-crd: RayService}, annotations: {kubernetes.io/ingress.class: nginx, nginx.ingress.kubernetes.io/rewrite-target: /$1, ray.io/hash-without-replicas-and-workers-to-delete: KKPA3BABI910J73FUEMOGRQ4LKIADVQI, ray.io/kuberay-version: v1.2.2, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayService, name: llm, uid: rayservice-llm-1, controller: true}]}
      spec: {headGroupSpec: {enableIngress: true, rayStartParams: {}, template: {metadata: {}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}]}]}}}}
      status: {state: ready}
  deleted: []
- action: undo
  writes:
    - object: {kind: RayCluster, namespace: ray, name: llm-raycluster-1}
      patch: [{op: remove, path: /metadata/annotations/nginx.ingress.kubernetes.io~1rewrite-target}, {op: replace, path: /spec/headGroupSpec/enableIngress, value: false}]
    - object: {kind: Ingress, namespace: ray, name: llm-raycluster-1-head-ingress}
      delete: true
  changed:
    - apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {name: llm-raycluster-1, namespace: ray, uid: raycluster-llm-raycluster-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {ray.io/originated-from-cr-name: llm, ray.io/originated-from-crd: RayService}, annotations: {kubernetes.io/ingress.class: nginx, ray.io/hash-without-replicas-and-workers-to-delete: KKPA3BABI910J73FUEMOGRQ4LKIADVQI, ray.io/kuberay-version: v1.2.2, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayService, name: llm, uid: rayservice-llm-1, controller: true}]}
      spec: {headGroupSpec: {enableIngress: false, rayStartParams: {}, template: {metadata: {}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}]}]}}}}
      status: {state: ready}
  deleted:
    - Ingress/ray/llm-raycluster-1-head-ingress
