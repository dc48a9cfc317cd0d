- action: create
  writes: []
  changed:
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: demo-head-svc-1, namespace: ray, labels: {kubernetes.io/service-name: demo-head-svc}}
      addressType: IPv4
      ports: [{name: dashboard, port: 8265, protocol: TCP}, {name: gcs-server, port: 6379, protocol: TCP}, {name: metrics, port: 8080, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: demo-head-ingress, namespace: ray, uid: ingress-demo-head-ingress-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: demo, ray.io/identifier: demo-head}, annotations: {nginx.ingress.kubernetes.io/rewrite-target: /$1}, ownerReferences: [{kind: RayCluster, name: demo, uid: raycluster-demo-1, controller: true}]}
      spec: {ingressClassName: nginx, rules: [{http: {paths: [{path: /demo/(.*), pathType: Exact, backend: {service: {name: demo-head-svc, port: {number: 8265}}}}]}}]}
      status: {loadBalancer: {}}
    - apiVersion: v1
      kind: Pod
      metadata: {name: demo-head-1, namespace: ray, uid: pod-demo-head-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: demo, ray.io/group: headgroup, ray.io/identifier: demo-head, ray.io/is-ray-node: 'yes', ray.io/node-type: head}, ownerReferences: [{kind: RayCluster, name: demo, uid: raycluster-demo-1, controller: true}]}
      spec: {nodeName: node-1, containers: [{name: ray, image: rayproject/ray:2.52.1, env: [{name: RAY_USAGE_STATS_EXTRA_TAGS, value: kuberay_version=v1.2.2;kuberay_crd=RayCluster}], ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: gcs-server, containerPort: 6379, protocol: TCP}, {name: metrics, containerPort: 8080, protocol: TCP}], readinessProbe: {}, livenessProbe: {}}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: ray.io/v1
      kind: RayCluster
      metadata: {name: demo, namespace: ray, uid: raycluster-demo-1, creationTimestamp: '2026-01-01T00:00:00Z', annotations: {kubernetes.io/ingress.class: nginx, nginx.ingress.kubernetes.io/rewrite-target: /$1}}
      spec: {headGroupSpec: {enableIngress: true, rayStartParams: {}, template: {spec: {containers: [{name: ray, image: rayproject/ray:2.52.1, ports: [{name: dashboard, containerPort: 8265, protocol: TCP}, {name: gcs-server, containerPort: 6379, protocol: TCP}]}]}}}}
      status: {state: ready}
    - apiVersion: v1
      kind: Service
      metadata: {name: demo-head-svc, namespace: ray, uid: service-demo-head-svc-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: demo, ray.io/identifier: demo-head, ray.io/node-type: head}, ownerReferences: [{kind: RayCluster, name: demo, uid: raycluster-demo-1, controller: true}]}
      spec: {type: ClusterIP, clusterIP: None, selector: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: demo, ray.io/identifier: demo-head, ray.io/node-type: head}, ports: [{name: dashboard, port: 8265, targetPort: 8265, protocol: TCP, appProtocol: tcp}, {name: gcs-server, port: 6379, targetPort: 6379, protocol: TCP, appProtocol: tcp}, {name: metrics, port: 8080, targetPort: 8080, protocol: TCP, appProtocol: tcp}], publishNotReadyAddresses: true}
      status: {loadBalancer: {}}
  deleted: []
- action: edit
  writes:
    - object: {kind: Ingress, namespace: ray, name: demo-head-ingress}
      patch: [{op: add, path: /metadata/annotations/kubernetes.io~1ingress.class, value: traefik}]
  changed:
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: demo-head-ingress, namespace: ray, uid: ingress-demo-head-ingress-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: demo, ray.io/identifier: demo-head}, annotations: {kubernetes.io/ingress.class: traefik, nginx.ingress.kubernetes.io/rewrite-target: /$1}, ownerReferences: [{kind: RayCluster, name: demo, uid: raycluster-demo-1, controller: true}]}
      spec: {ingressClassName: nginx, rules: [{http: {paths: [{path: /demo/(.*), pathType: Exact, backend: {service: {name: demo-head-svc, port: {number: 8265}}}}]}}]}
      status: {loadBalancer: {}}
  deleted: []
- action: fix
  check: class-conflict
  slug: remove-annotation
  writes:
    - object: {kind: Ingress, namespace: ray, name: demo-head-ingress}
      patch: [{op: remove, path: /metadata/annotations/kubernetes.io~1ingress.class}]
  changed:
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: demo-head-ingress, namespace: ray, uid: ingress-demo-head-ingress-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: demo, ray.io/identifier: demo-head}, annotations: {nginx.ingress.kubernetes.io/rewrite-target: /$1}, ownerReferences: [{kind: RayCluster, name: demo, uid: raycluster-demo-1, controller: true}]}
      spec: {ingressClassName: nginx, rules: [{http: {paths: [{path: /demo/(.*), pathType: Exact, backend: {service: {name: demo-head-svc, port: {number: 8265}}}}]}}]}
      status: {loadBalancer: {}}
  deleted: []
- action: undo
  writes:
    - object: {kind: Ingress, namespace: ray, name: demo-head-ingress}
      patch: [{op: add, path: /metadata/annotations/kubernetes.io~1ingress.class, value: traefik}]
  changed:
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: demo-head-ingress, namespace: ray, uid: ingress-demo-head-ingress-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/created-by: kuberay-operator, app.kubernetes.io/name: kuberay, ray.io/cluster: demo, ray.io/identifier: demo-head}, annotations: {kubernetes.io/ingress.class: traefik, nginx.ingress.kubernetes.io/rewrite-target: /$1}, ownerReferences: [{kind: RayCluster, name: demo, uid: raycluster-demo-1, controller: true}]}
      spec: {ingressClassName: nginx, rules: [{http: {paths: [{path: /demo/(.*), pathType: Exact, backend: {service: {name: demo-head-svc, port: {number: 8265}}}}]}}]}
      status: {loadBalancer: {}}
  deleted: []
