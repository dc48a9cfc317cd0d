- action: create
  writes: []
  changed:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: envoy-gateway, namespace: envoy-gateway-system, uid: deployment-envoy-gateway-1, creationTimestamp: '2026-01-01T00:00:00Z', annotations: {deployment.kubernetes.io/revision: '1'}}
      spec: {replicas: 1, template: {metadata: {labels: {app: envoy-gateway}}, spec: {containers: [{name: app, image: envoyproxy/gateway:v1.9.0}]}}}
      status: {observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1}
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: llm-1-head-svc-1, namespace: ray, labels: {kubernetes.io/service-name: llm-1-head-svc}}
      addressType: IPv4
      ports: [{name: dashboard, port: 8265, protocol: TCP}, {name: serve, port: 8000, protocol: TCP}, {name: metrics, port: 8080, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: llm-1-serve-svc-1, namespace: ray, labels: {kubernetes.io/service-name: llm-1-serve-svc}}
      addressType: IPv4
      ports: [{name: serve, port: 8000, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: llm-head-svc-1, namespace: ray, labels: {kubernetes.io/service-name: llm-head-svc}}
      addressType: IPv4
      ports: [{name: dashboard, port: 8265, protocol: TCP}, {name: serve, port: 8000, protocol: TCP}, {name: metrics, port: 8080, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      metadata: {name: llm-gateway, namespace: ray, uid: gateway-llm-gateway-1, creationTimestamp: '2026-01-01T00:00:00Z', ownerReferences: [{kind: RayService, name: llm, uid: rayservice-llm-1, controller: true}]}
      spec: {gatewayClassName: egg, listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: Same}}}]}
      status: {conditions: [{type: Accepted, status: Unknown, reason: Pending, message: Waiting for controller, lastTransitionTime: '2026-01-01T00:00:00Z'}, {type: Programmed, status: Unknown, reason: Pending, message: Waiting for controller, lastTransitionTime: '2026-01-01T00:00:00Z'}]}
    - apiVersion: gateway.networking.k8s.io/v1
      kind: GatewayClass
      metadata: {name: eg, uid: gatewayclass-eg-1, creationTimestamp: '2026-01-01T00:00:00Z'}
      spec: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}
      status: {conditions: [{type: Accepted, status: 'True', reason: Accepted, message: '', lastTransitionTime: '2026-01-01T00:00:00Z'}]}
    - apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {name: llm-httproute, namespace: ray, uid: httproute-llm-httproute-1, creationTimestamp: '2026-01-01T00:00:00Z', ownerReferences: [{kind: RayService, name: llm, uid: rayservice-llm-1, controller: true}]}
      spec: {parentRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: llm-gateway, namespace: ray}], rules: [{matches: [{path: {type: PathPrefix, value: /}}], backendRefs: [{group: '', kind: Service, name: llm-1-serve-svc, namespace: ray, port: 8000, weight: 100}]}]}
    - apiVersion: v1
      kind: Pod
      metadata: {name: envoy-gateway-8b4bbfb8f-1, namespace: envoy-gateway-system, uid: pod-envoy-gateway-8b4bbfb8f-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app: envoy-gateway, pod-template-hash: 8b4bbfb8f}, ownerReferences: [{kind: ReplicaSet, name: envoy-gateway-8b4bbfb8f, uid: replicaset-envoy-gateway-8b4bbfb8f-1, controller: true}]}
      spec: {nodeName: node-1, containers: [{name: app, image: envoyproxy/gateway:v1.9.0}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: v1
      kind: Pod
      metadata: {name: llm-1-head-1, namespace: ray, uid: pod-llm-1-head-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: llm-1, ray.io/group: headgroup, ray.io/identifier: llm-1-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head, ray.io/serve: 'true'}, annotations: {ray.io/kuberay-version: v1.7.0}, ownerReferences: [{kind: RayCluster, name: llm-1, uid: raycluster-llm-1-1, controller: true}]}
      spec: {nodeName: node-1, containers: [{name: ray, image: rayproject/ray:2.52.1, env: [{name: RAY_USAGE_STATS_EXTRA_TAGS, value: kuberay_version=v1.7.0;kuberay_crd=RayService}], ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}, {name: metrics, containerPort: 8080, protocol: TCP}], readinessProbe: {}, livenessProbe: {}}, {name: autoscaler, image: rayproject/ray:2.52.1}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {name: llm-1, namespace: ray, uid: raycluster-llm-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {ray.io/originated-from-cr-name: llm, ray.io/originated-from-crd: RayService}, annotations: {ray.io/hash-without-replicas-and-workers-to-delete: N42CH2BSQB29S78E8AAH404B9OSIIELD, ray.io/kuberay-version: v1.7.0, ray.io/num-worker-groups: '0'}, ownerReferences: [{kind: RayService, name: llm, uid: rayservice-llm-1, controller: true}]}
      spec: {headGroupSpec: {enableIngress: false, rayStartParams: {}, template: {metadata: {}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}]}]}}}}
      status: {state: ready}
    - apiVersion: ray.io/v1
      kind: RayService
      metadata: {name: llm, namespace: ray, uid: rayservice-llm-1, creationTimestamp: '2026-01-01T00:00:00Z', finalizers: [ray.io/rayservice-finalizer]}
      spec: {rayClusterConfig: {headGroupSpec: {enableIngress: false, rayStartParams: {}, template: {metadata: {}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}]}]}}}}, upgradeStrategy: {clusterUpgradeOptions: {gatewayClassName: egg}}}
      status: {pendingServiceStatus: {}}
    - apiVersion: v1
      kind: Service
      metadata: {name: llm-1-head-svc, namespace: ray, uid: service-llm-1-head-svc-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: llm-1, ray.io/identifier: llm-1-head, ray.io/node-type: head}, ownerReferences: [{kind: RayCluster, name: llm-1, uid: raycluster-llm-1-1, controller: true}]}
      spec: {type: ClusterIP, clusterIP: None, selector: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: llm-1, ray.io/identifier: llm-1-head, ray.io/node-type: head}, ports: [{name: dashboard, port: 8265, targetPort: 8265, protocol: TCP, appProtocol: tcp}, {name: metrics, port: 8080, targetPort: 8080, protocol: TCP, appProtocol: tcp}, {name: serve, port: 8000, targetPort: 8000, protocol: TCP, appProtocol: tcp}], publishNotReadyAddresses: true}
      status: {loadBalancer: {}}
    - apiVersion: v1
      kind: Service
      metadata: {name: llm-1-serve-svc, namespace: ray, uid: service-llm-1-serve-svc-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {ray.io/originated-from-cr-name: llm-1, ray.io/originated-from-crd: RayService, ray.io/serve: llm-1-serve}, ownerReferences: [{kind: RayCluster, name: llm-1, uid: raycluster-llm-1-1, controller: true}]}
      spec: {type: ClusterIP, selector: {ray.io/cluster: llm-1, ray.io/serve: 'true'}, ports: [{name: serve, port: 8000, targetPort: 8000, protocol: TCP}]}
      status: {loadBalancer: {}}
    - apiVersion: v1
      kind: Service
      metadata: {name: llm-head-svc, namespace: ray, uid: service-llm-head-svc-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {ray.io/identifier: llm-head, ray.io/node-type: head, ray.io/originated-from-cr-name: llm, ray.io/originated-from-crd: RayService}, ownerReferences: [{kind: RayService, name: llm, uid: rayservice-llm-1, controller: true}]}
      spec: {type: ClusterIP, clusterIP: None, selector: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: llm-1, ray.io/identifier: llm-1-head, ray.io/node-type: head}, ports: [{name: dashboard, port: 8265, targetPort: 8265, protocol: TCP, appProtocol: tcp}, {name: metrics, port: 8080, targetPort: 8080, protocol: TCP, appProtocol: tcp}, {name: serve, port: 8000, targetPort: 8000, protocol: TCP, appProtocol: tcp}], publishNotReadyAddresses: true}
      status: {loadBalancer: {}}
  deleted: []
- action: edit
  writes:
    - object: {kind: Gateway, namespace: ray, name: llm-gateway}
      patch: [{op: replace, path: /spec/gatewayClassName, value: eg}]
  changed: []
  deleted: []
- action: edit
  writes:
    - object: {kind: HTTPRoute, namespace: ray, name: llm-httproute}
      patch: [{op: replace, path: /spec/rules/0/backendRefs/0/port, value: 80}]
  changed: []
  deleted: []
- action: edit
  writes:
    - object: {kind: HTTPRoute, namespace: ray, name: llm-httproute}
      patch: [{op: add, path: /spec/hostnames, value: [llm.example.test]}]
  changed: []
  deleted: []
- action: fix
  check: gateway-class-missing
  slug: use-eg
  writes:
    - object: {kind: RayService, namespace: ray, name: llm}
      patch: [{op: replace, path: /spec/upgradeStrategy/clusterUpgradeOptions/gatewayClassName, value: eg}]
  changed:
    - apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      metadata: {name: llm-gateway, namespace: ray, uid: gateway-llm-gateway-1, creationTimestamp: '2026-01-01T00:00:00Z', ownerReferences: [{kind: RayService, name: llm, uid: rayservice-llm-1, controller: true}]}
      spec: {gatewayClassName: eg, listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: Same}}}]}
      status: {conditions: [{type: Accepted, status: 'True', reason: Accepted, message: '', lastTransitionTime: '2026-01-01T00:00:00Z'}]}
    - apiVersion: ray.io/v1
      kind: RayService
      metadata: {name: llm, namespace: ray, uid: rayservice-llm-1, creationTimestamp: '2026-01-01T00:00:00Z', finalizers: [ray.io/rayservice-finalizer]}
      spec: {rayClusterConfig: {headGroupSpec: {enableIngress: false, rayStartParams: {}, template: {metadata: {}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}]}]}}}}, upgradeStrategy: {clusterUpgradeOptions: {gatewayClassName: eg}}}
      status: {pendingServiceStatus: {}}
  deleted: []
- action: undo
  writes:
    - object: {kind: RayService, namespace: ray, name: llm}
      patch: [{op: replace, path: /spec/upgradeStrategy/clusterUpgradeOptions/gatewayClassName, value: egg}]
  changed:
    - apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      metadata: {name: llm-gateway, namespace: ray, uid: gateway-llm-gateway-1, creationTimestamp: '2026-01-01T00:00:00Z', ownerReferences: [{kind: RayService, name: llm, uid: rayservice-llm-1, controller: true}]}
      spec: {gatewayClassName: egg, listeners: [{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: Same}}}]}
      status: {conditions: [{type: Accepted, status: 'True', reason: Accepted, message: '', lastTransitionTime: '2026-01-01T00:00:00Z'}]}
    - apiVersion: ray.io/v1
      kind: RayService
      metadata: {name: llm, namespace: ray, uid: rayservice-llm-1, creationTimestamp: '2026-01-01T00:00:00Z', finalizers: [ray.io/rayservice-finalizer]}
      spec: {rayClusterConfig: {headGroupSpec: {enableIngress: false, rayStartParams: {}, template: {metadata: {}, spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: serve, containerPort: 8000, protocol: TCP}]}]}}}}, upgradeStrategy: {clusterUpgradeOptions: {gatewayClassName: egg}}}
      status: {pendingServiceStatus: {}}
  deleted: []
