- action: create
  writes: []
  changed:
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: stuck-1-head-svc-1, namespace: ray, labels: {kubernetes.io/service-name: stuck-1-head-svc}}
      addressType: IPv4
      ports: [{name: serve, port: 8000, protocol: TCP}, {name: metrics, port: 8080, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: stuck-1-head-ingress, namespace: ray, uid: ingress-stuck-1-head-ingress-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-1, ray.io/identifier: stuck-1-head}, annotations: {ray.io/hash-without-replicas-and-workers-to-delete: 0B82NLCFE079KV9BI6IJ0BN1T9J2TVNQ, ray.io/kuberay-version: v1.7.0, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayCluster, name: stuck-1, uid: raycluster-stuck-1-1, controller: true}]}
      spec: {ingressClassName: nginx, rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: stuck-1-head-svc, port: {number: 8265}}}}]}}]}
      status: {loadBalancer: {}}
    - apiVersion: v1
      kind: Pod
      metadata: {name: stuck-1-head-1, namespace: ray, uid: pod-stuck-1-head-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-1, ray.io/group: headgroup, ray.io/identifier: stuck-1-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head, ray.io/serve: 'true'}, annotations: {ray.io/kuberay-version: v1.7.0}, ownerReferences: [{kind: RayCluster, name: stuck-1, uid: raycluster-stuck-1-1, controller: true}]}
      spec: {nodeName: node-1, containers: [{name: ray, image: rayproject/ray:2.52.1, env: [{name: RAY_USAGE_STATS_EXTRA_TAGS, value: kuberay_version=v1.7.0;kuberay_crd=RayService}], ports: [{name: serve, containerPort: 8000, protocol: TCP}, {name: metrics, containerPort: 8080, protocol: TCP}], readinessProbe: {}, livenessProbe: {}}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {name: stuck-1, namespace: ray, uid: raycluster-stuck-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {ray.io/originated-from-cr-name: stuck, ray.io/originated-from-crd: RayService}, annotations: {kubernetes.io/ingress.class: nginx, ray.io/hash-without-replicas-and-workers-to-delete: 0B82NLCFE079KV9BI6IJ0BN1T9J2TVNQ, ray.io/kuberay-version: v1.7.0, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayService, name: stuck, uid: rayservice-stuck-1, controller: true}]}
      spec: {headGroupSpec: {enableIngress: true, rayStartParams: {}, template: {metadata: {}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: serve, containerPort: 8000, protocol: TCP}]}]}}}}
      status: {state: ready}
    - apiVersion: ray.io/v1
      kind: RayService
      metadata: {name: stuck, namespace: ray, uid: rayservice-stuck-1, creationTimestamp: '2026-01-01T00:00:00Z', annotations: {kubernetes.io/ingress.class: nginx}, finalizers: [ray.io/rayservice-finalizer]}
      spec: {rayClusterConfig: {headGroupSpec: {enableIngress: true, rayStartParams: {}, template: {metadata: {}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: serve, containerPort: 8000, protocol: TCP}]}]}}}}}
      status: {pendingServiceStatus: {rayClusterName: stuck-1}}
    - apiVersion: v1
      kind: Service
      metadata: {name: stuck-1-head-svc, namespace: ray, uid: service-stuck-1-head-svc-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-1, ray.io/identifier: stuck-1-head, ray.io/node-type: head}, ownerReferences: [{kind: RayCluster, name: stuck-1, uid: raycluster-stuck-1-1, controller: true}]}
      spec: {type: ClusterIP, clusterIP: None, selector: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-1, ray.io/identifier: stuck-1-head, ray.io/node-type: head}, ports: [{name: metrics, port: 8080, targetPort: 8080, protocol: TCP, appProtocol: tcp}, {name: serve, port: 8000, targetPort: 8000, protocol: TCP, appProtocol: tcp}], publishNotReadyAddresses: true}
      status: {loadBalancer: {}}
  deleted: []
- action: fix
  check: ray-dashboard-port-missing
  slug: add-port
  writes:
    - object: {kind: RayCluster, namespace: ray, name: stuck-1}
      patch: [{op: add, path: /spec/headGroupSpec/template/spec/containers/0/ports/1, value: {name: dashboard, containerPort: 8265}}]
    - object: {kind: Service, namespace: ray, name: stuck-1-head-svc}
      patch: [{op: add, path: /spec/ports/2, value: {name: dashboard, port: 8265, targetPort: 8265, protocol: TCP}}]
  changed:
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: stuck-1-head-svc-1, namespace: ray, labels: {kubernetes.io/service-name: stuck-1-head-svc}}
      addressType: IPv4
      ports: [{name: dashboard, port: 8265, protocol: TCP}, {name: serve, port: 8000, protocol: TCP}, {name: metrics, port: 8080, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {name: stuck-1, namespace: ray, uid: raycluster-stuck-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {ray.io/originated-from-cr-name: stuck, ray.io/originated-from-crd: RayService}, annotations: {kubernetes.io/ingress.class: nginx, ray.io/hash-without-replicas-and-workers-to-delete: 0B82NLCFE079KV9BI6IJ0BN1T9J2TVNQ, ray.io/kuberay-version: v1.7.0, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayService, name: stuck, uid: rayservice-stuck-1, controller: true}]}
      spec: {headGroupSpec: {enableIngress: true, rayStartParams: {}, template: {metadata: {}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: serve, containerPort: 8000, protocol: TCP}, {name: dashboard, containerPort: 8265, protocol: TCP}]}]}}}}
      status: {state: ready}
    - apiVersion: v1
      kind: Service
      metadata: {name: stuck-1-head-svc, namespace: ray, uid: service-stuck-1-head-svc-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-1, ray.io/identifier: stuck-1-head, ray.io/node-type: head}, ownerReferences: [{kind: RayCluster, name: stuck-1, uid: raycluster-stuck-1-1, controller: true}]}
      spec: {type: ClusterIP, clusterIP: None, selector: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-1, ray.io/identifier: stuck-1-head, ray.io/node-type: head}, ports: [{name: metrics, port: 8080, targetPort: 8080, protocol: TCP, appProtocol: tcp}, {name: serve, port: 8000, targetPort: 8000, protocol: TCP, appProtocol: tcp}, {name: dashboard, port: 8265, targetPort: 8265, protocol: TCP}], publishNotReadyAddresses: true}
      status: {loadBalancer: {}}
  deleted: []
- action: undo
  writes:
    - object: {kind: Service, namespace: ray, name: stuck-1-head-svc}
      patch: [{op: replace, path: /spec/ports, value: [{name: metrics, protocol: TCP, appProtocol: tcp, port: 8080, targetPort: 8080}, {name: serve, protocol: TCP, appProtocol: tcp, port: 8000, targetPort: 8000}]}]
    - object: {kind: RayCluster, namespace: ray, name: stuck-1}
      patch: [{op: replace, path: /spec/headGroupSpec/template/spec/containers/0/ports, value: [{containerPort: 8000, name: serve, protocol: TCP}]}]
  changed:
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: stuck-1-head-svc-1, namespace: ray, labels: {kubernetes.io/service-name: stuck-1-head-svc}}
      addressType: IPv4
      ports: [{name: serve, port: 8000, protocol: TCP}, {name: metrics, port: 8080, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {name: stuck-1, namespace: ray, uid: raycluster-stuck-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {ray.io/originated-from-cr-name: stuck, ray.io/originated-from-crd: RayService}, annotations: {kubernetes.io/ingress.class: nginx, ray.io/hash-without-replicas-and-workers-to-delete: 0B82NLCFE079KV9BI6IJ0BN1T9J2TVNQ, ray.io/kuberay-version: v1.7.0, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayService, name: stuck, uid: rayservice-stuck-1, controller: true}]}
      spec: {headGroupSpec: {enableIngress: true, rayStartParams: {}, template: {metadata: {}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: serve, containerPort: 8000, protocol: TCP}]}]}}}}
      status: {state: ready}
    - apiVersion: v1
      kind: Service
      metadata: {name: stuck-1-head-svc, namespace: ray, uid: service-stuck-1-head-svc-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-1, ray.io/identifier: stuck-1-head, ray.io/node-type: head}, ownerReferences: [{kind: RayCluster, name: stuck-1, uid: raycluster-stuck-1-1, controller: true}]}
      spec: {type: ClusterIP, clusterIP: None, selector: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-1, ray.io/identifier: stuck-1-head, ray.io/node-type: head}, ports: [{name: metrics, port: 8080, targetPort: 8080, protocol: TCP, appProtocol: tcp}, {name: serve, port: 8000, targetPort: 8000, protocol: TCP, appProtocol: tcp}], publishNotReadyAddresses: true}
      status: {loadBalancer: {}}
  deleted: []
