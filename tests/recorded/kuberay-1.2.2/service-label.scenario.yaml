- action: create
  writes: []
  changed:
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: stuck-raycluster-1-head-svc-1, namespace: ray, labels: {kubernetes.io/service-name: stuck-raycluster-1-head-svc}}
      addressType: IPv4
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: stuck-raycluster-1-head-ingress, namespace: ray, uid: ingress-stuck-raycluster-1-head-ingress-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-raycluster-1, ray.io/identifier: stuck-raycluster-1-head}, annotations: {nginx.ingress.kubernetes.io/rewrite-target: /$1, ray.io/hash-without-replicas-and-workers-to-delete: 6HCTC41SIIQQ4V6HOP4I6QPTGFOTQF45, ray.io/kuberay-version: v1.2.2, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayCluster, name: stuck-raycluster-1, uid: raycluster-stuck-raycluster-1-1, controller: true}]}
      spec: {ingressClassName: nginx, rules: [{http: {paths: [{path: /stuck-raycluster-1/(.*), pathType: Exact, backend: {service: {name: stuck-raycluster-1-head-svc, port: {number: 8265}}}}]}}]}
      status: {loadBalancer: {}}
    - apiVersion: v1
      kind: Pod
      metadata: {name: stuck-raycluster-1-head-1, namespace: ray, uid: pod-stuck-raycluster-1-head-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: other, ray.io/group: headgroup, ray.io/identifier: stuck-raycluster-1-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head, ray.io/serve: 'false'}, ownerReferences: [{kind: RayCluster, name: stuck-raycluster-1, uid: raycluster-stuck-raycluster-1-1, controller: true}]}
      spec: {nodeName: node-1, containers: [{name: ray, image: rayproject/ray:2.52.1, env: [{name: RAY_USAGE_STATS_EXTRA_TAGS, value: kuberay_version=v1.2.2;kuberay_crd=RayService}], ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}, {name: metrics, containerPort: 8080, protocol: TCP}], readinessProbe: {}, livenessProbe: {}}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: v1
      kind: Pod
      metadata: {name: stuck-raycluster-1-head-2, namespace: ray, uid: pod-stuck-raycluster-1-head-2-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: other, ray.io/group: headgroup, ray.io/identifier: stuck-raycluster-1-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head, ray.io/serve: 'false'}, ownerReferences: [{kind: RayCluster, name: stuck-raycluster-1, uid: raycluster-stuck-raycluster-1-1, controller: true}]}
      spec: {nodeName: node-1, containers: [{name: ray, image: rayproject/ray:2.52.1, env: [{name: RAY_USAGE_STATS_EXTRA_TAGS, value: kuberay_version=v1.2.2;kuberay_crd=RayService}], ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}, {name: metrics, containerPort: 8080, protocol: TCP}], readinessProbe: {}, livenessProbe: {}}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: v1
      kind: Pod
      metadata: {name: stuck-raycluster-1-head-3, namespace: ray, uid: pod-stuck-raycluster-1-head-3-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: other, ray.io/group: headgroup, ray.io/identifier: stuck-raycluster-1-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head, ray.io/serve: 'false'}, ownerReferences: [{kind: RayCluster, name: stuck-raycluster-1, uid: raycluster-stuck-raycluster-1-1, controller: true}]}
      spec: {nodeName: node-1, containers: [{name: ray, image: rayproject/ray:2.52.1, env: [{name: RAY_USAGE_STATS_EXTRA_TAGS, value: kuberay_version=v1.2.2;kuberay_crd=RayService}], ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}, {name: metrics, containerPort: 8080, protocol: TCP}], readinessProbe: {}, livenessProbe: {}}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {name: stuck-raycluster-1, namespace: ray, uid: raycluster-stuck-raycluster-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {ray.io/originated-from-cr-name: stuck, ray.io/originated-from-crd: RayService}, annotations: {kubernetes.io/ingress.class: nginx, nginx.ingress.kubernetes.io/rewrite-target: /$1, ray.io/hash-without-replicas-and-workers-to-delete: 6HCTC41SIIQQ4V6HOP4I6QPTGFOTQF45, ray.io/kuberay-version: v1.2.2, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayService, name: stuck, uid: rayservice-stuck-1, controller: true}]}
      spec: {headGroupSpec: {enableIngress: true, rayStartParams: {}, template: {metadata: {labels: {ray.io/cluster: other}}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}]}]}}}}
      status: {}
    - apiVersion: ray.io/v1
      kind: RayService
      metadata: {name: stuck, namespace: ray, uid: rayservice-stuck-1, creationTimestamp: '2026-01-01T00:00:00Z', annotations: {kubernetes.io/ingress.class: nginx, nginx.ingress.kubernetes.io/rewrite-target: /$1}}
      spec: {rayClusterConfig: {headGroupSpec: {enableIngress: true, rayStartParams: {}, template: {metadata: {labels: {ray.io/cluster: other}}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}]}]}}}}}
      status: {pendingServiceStatus: {rayClusterName: stuck-raycluster-1}}
    - apiVersion: v1
      kind: Service
      metadata: {name: stuck-raycluster-1-head-svc, namespace: ray, uid: service-stuck-raycluster-1-head-svc-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-raycluster-1, ray.io/identifier: stuck-raycluster-1-head, ray.io/node-type: head}, ownerReferences: [{kind: RayCluster, name: stuck-raycluster-1, uid: raycluster-stuck-raycluster-1-1, controller: true}]}
      spec: {type: ClusterIP, clusterIP: None, selector: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-raycluster-1, ray.io/identifier: stuck-raycluster-1-head, ray.io/node-type: head}, ports: [{name: dashboard, port: 8265, targetPort: 8265, protocol: TCP, appProtocol: tcp}, {name: metrics, port: 8080, targetPort: 8080, protocol: TCP, appProtocol: tcp}, {name: serve, port: 8000, targetPort: 8000, protocol: TCP, appProtocol: tcp}], publishNotReadyAddresses: true}
      status: {loadBalancer: {}}
  deleted: []
- action: fix
  check: ray-label-override
  slug: remove-label
  writes:
    - object: {kind: RayService, namespace: ray, name: stuck}
      patch: [{op: remove, path: /spec/rayClusterConfig/headGroupSpec/template/metadata/labels/ray.io~1cluster}]
  changed:
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: stuck-raycluster-1-head-svc-2, namespace: ray, labels: {kubernetes.io/service-name: stuck-raycluster-1-head-svc}}
      addressType: IPv4
      ports: [{name: dashboard, port: 8265, protocol: TCP}, {name: serve, port: 8000, protocol: TCP}, {name: metrics, port: 8080, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: stuck-raycluster-1-head-ingress, namespace: ray, uid: ingress-stuck-raycluster-1-head-ingress-2, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-raycluster-1, ray.io/identifier: stuck-raycluster-1-head}, annotations: {nginx.ingress.kubernetes.io/rewrite-target: /$1, ray.io/hash-without-replicas-and-workers-to-delete: 1EGGAEH3IMP1DAC6195B08DH4Q8UUN81, ray.io/kuberay-version: v1.2.2, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayCluster, name: stuck-raycluster-1, uid: raycluster-stuck-raycluster-1-2, controller: true}]}
      spec: {ingressClassName: nginx, rules: [{http: {paths: [{path: /stuck-raycluster-1/(.*), pathType: Exact, backend: {service: {name: stuck-raycluster-1-head-svc, port: {number: 8265}}}}]}}]}
      status: {loadBalancer: {}}
    - apiVersion: v1
      kind: Pod
      metadata: {name: stuck-raycluster-1-head-4, namespace: ray, uid: pod-stuck-raycluster-1-head-4-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-raycluster-1, ray.io/group: headgroup, ray.io/identifier: stuck-raycluster-1-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head, ray.io/serve: 'false'}, ownerReferences: [{kind: RayCluster, name: stuck-raycluster-1, uid: raycluster-stuck-raycluster-1-2, controller: true}]}
      spec: {nodeName: node-1, containers: [{name: ray, image: rayproject/ray:2.52.1, env: [{name: RAY_USAGE_STATS_EXTRA_TAGS, value: kuberay_version=v1.2.2;kuberay_crd=RayService}], ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}, {name: metrics, containerPort: 8080, protocol: TCP}], readinessProbe: {}, livenessProbe: {}}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {name: stuck-raycluster-1, namespace: ray, uid: raycluster-stuck-raycluster-1-2, creationTimestamp: '2026-01-01T00:00:00Z', labels: {ray.io/originated-from-cr-name: stuck, ray.io/originated-from-crd: RayService}, annotations: {kubernetes.io/ingress.class: nginx, nginx.ingress.kubernetes.io/rewrite-target: /$1, ray.io/hash-without-replicas-and-workers-to-delete: 1EGGAEH3IMP1DAC6195B08DH4Q8UUN81, ray.io/kuberay-version: v1.2.2, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayService, name: stuck, uid: rayservice-stuck-1, controller: true}]}
      spec: {headGroupSpec: {enableIngress: true, rayStartParams: {}, template: {metadata: {}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}]}]}}}}
      status: {state: ready}
    - apiVersion: ray.io/v1
      kind: RayService
      metadata: {name: stuck, namespace: ray, uid: rayservice-stuck-1, creationTimestamp: '2026-01-01T00:00:00Z', annotations: {kubernetes.io/ingress.class: nginx, nginx.ingress.kubernetes.io/rewrite-target: /$1}}
      spec: {rayClusterConfig: {headGroupSpec: {enableIngress: true, rayStartParams: {}, template: {metadata: {labels: {}}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}]}]}}}}}
      status: {pendingServiceStatus: {rayClusterName: stuck-raycluster-1}}
    - apiVersion: v1
      kind: Service
      metadata: {name: stuck-raycluster-1-head-svc, namespace: ray, uid: service-stuck-raycluster-1-head-svc-2, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-raycluster-1, ray.io/identifier: stuck-raycluster-1-head, ray.io/node-type: head}, ownerReferences: [{kind: RayCluster, name: stuck-raycluster-1, uid: raycluster-stuck-raycluster-1-2, controller: true}]}
      spec: {type: ClusterIP, clusterIP: None, selector: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-raycluster-1, ray.io/identifier: stuck-raycluster-1-head, ray.io/node-type: head}, ports: [{name: dashboard, port: 8265, targetPort: 8265, protocol: TCP, appProtocol: tcp}, {name: metrics, port: 8080, targetPort: 8080, protocol: TCP, appProtocol: tcp}, {name: serve, port: 8000, targetPort: 8000, protocol: TCP, appProtocol: tcp}], publishNotReadyAddresses: true}
      status: {loadBalancer: {}}
  deleted:
    - EndpointSlice/ray/stuck-raycluster-1-head-svc-1
    - Pod/ray/stuck-raycluster-1-head-1
    - Pod/ray/stuck-raycluster-1-head-2
    - Pod/ray/stuck-raycluster-1-head-3
- action: undo
  writes:
    - object: {kind: RayService, namespace: ray, name: stuck}
      patch: [{op: add, path: /spec/rayClusterConfig/headGroupSpec/template/metadata/labels/ray.io~1cluster, value: other}]
  changed:
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: stuck-raycluster-1-head-svc-3, namespace: ray, labels: {kubernetes.io/service-name: stuck-raycluster-1-head-svc}}
      addressType: IPv4
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: stuck-raycluster-1-head-ingress, namespace: ray, uid: ingress-stuck-raycluster-1-head-ingress-3, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-raycluster-1, ray.io/identifier: stuck-raycluster-1-head}, annotations: {nginx.ingress.kubernetes.io/rewrite-target: /$1, ray.io/hash-without-replicas-and-workers-to-delete: 6HCTC41SIIQQ4V6HOP4I6QPTGFOTQF45, ray.io/kuberay-version: v1.2.2, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayCluster, name: stuck-raycluster-1, uid: raycluster-stuck-raycluster-1-3, controller: true}]}
      spec: {ingressClassName: nginx, rules: [{http: {paths: [{path: /stuck-raycluster-1/(.*), pathType: Exact, backend: {service: {name: stuck-raycluster-1-head-svc, port: {number: 8265}}}}]}}]}
      status: {loadBalancer: {}}
    - apiVersion: v1
      kind: Pod
      metadata: {name: stuck-raycluster-1-head-5, namespace: ray, uid: pod-stuck-raycluster-1-head-5-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: other, ray.io/group: headgroup, ray.io/identifier: stuck-raycluster-1-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head, ray.io/serve: 'false'}, ownerReferences: [{kind: RayCluster, name: stuck-raycluster-1, uid: raycluster-stuck-raycluster-1-3, controller: true}]}
      spec: {nodeName: node-1, containers: [{name: ray, image: rayproject/ray:2.52.1, env: [{name: RAY_USAGE_STATS_EXTRA_TAGS, value: kuberay_version=v1.2.2;kuberay_crd=RayService}], ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}, {name: metrics, containerPort: 8080, protocol: TCP}], readinessProbe: {}, livenessProbe: {}}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {name: stuck-raycluster-1, namespace: ray, uid: raycluster-stuck-raycluster-1-3, creationTimestamp: '2026-01-01T00:00:00Z', labels: {ray.io/originated-from-cr-name: stuck, ray.io/originated-from-crd: RayService}, annotations: {kubernetes.io/ingress.class: nginx, nginx.ingress.kubernetes.io/rewrite-target: /$1, ray.io/hash-without-replicas-and-workers-to-delete: 6HCTC41SIIQQ4V6HOP4I6QPTGFOTQF45, ray.io/kuberay-version: v1.2.2, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayService, name: stuck, uid: rayservice-stuck-1, controller: true}]}
      spec: {headGroupSpec: {enableIngress: true, rayStartParams: {}, template: {metadata: {labels: {ray.io/cluster: other}}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}]}]}}}}
      status: {state: ready}
    - apiVersion: ray.io/v1
      kind: RayService
      metadata: {name: stuck, namespace: ray, uid: rayservice-stuck-1, creationTimestamp: '2026-01-01T00:00:00Z', annotations: {kubernetes.io/ingress.class: nginx, nginx.ingress.kubernetes.io/rewrite-target: /$1}}
      spec: {rayClusterConfig: {headGroupSpec: {enableIngress: true, rayStartParams: {}, template: {metadata: {labels: {ray.io/cluster: other}}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}]}]}}}}}
      status: {pendingServiceStatus: {rayClusterName: stuck-raycluster-1}}
    - apiVersion: v1
      kind: Service
      metadata: {name: stuck-raycluster-1-head-svc, namespace: ray, uid: service-stuck-raycluster-1-head-svc-3, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-raycluster-1, ray.io/identifier: stuck-raycluster-1-head, ray.io/node-type: head}, ownerReferences: [{kind: RayCluster, name: stuck-raycluster-1, uid: raycluster-stuck-raycluster-1-3, controller: true}]}
      spec: {type: ClusterIP, clusterIP: None, selector: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: stuck-raycluster-1, ray.io/identifier: stuck-raycluster-1-head, ray.io/node-type: head}, ports: [{name: dashboard, port: 8265, targetPort: 8265, protocol: TCP, appProtocol: tcp}, {name: metrics, port: 8080, targetPort: 8080, protocol: TCP, appProtocol: tcp}, {name: serve, port: 8000, targetPort: 8000, protocol: TCP, appProtocol: tcp}], publishNotReadyAddresses: true}
      status: {loadBalancer: {}}
  deleted:
    - EndpointSlice/ray/stuck-raycluster-1-head-svc-2
    - Pod/ray/stuck-raycluster-1-head-4
