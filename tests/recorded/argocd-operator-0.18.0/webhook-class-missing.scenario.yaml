- action: create
  writes: []
  changed:
    - apiVersion: argoproj.io/v1beta1
      kind: ArgoCD
      metadata: {name: demo, namespace: argocd, uid: argocd-demo-1, creationTimestamp: '2026-01-01T00:00:00Z', finalizers: [argoproj.io/finalizer]}
      spec: {server: {host: argocd.example.test, insecure: true, ingress: {enabled: false}, grpc: {ingress: {enabled: false}}, service: {type: ''}}, applicationSet: {webhookServer: {host: hooks.example.test, ingress: {enabled: true}}}, grafana: {enabled: false, ingress: {enabled: false}}, prometheus: {enabled: false, ingress: {enabled: false}}}
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: demo-applicationset-controller, namespace: argocd, uid: deployment-demo-applicationset-controller-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: controller, app.kubernetes.io/managed-by: demo, app.kubernetes.io/name: argocd-applicationset-controller, app.kubernetes.io/part-of: argocd}, annotations: {deployment.kubernetes.io/revision: '1'}, ownerReferences: [{kind: ArgoCD, name: demo, uid: argocd-demo-1, controller: true}]}
      spec: {replicas: 1, template: {metadata: {labels: {app.kubernetes.io/name: demo-applicationset-controller}}, spec: {containers: [{name: argocd-applicationset-controller, image: registry.test/argoproj/argocd, ports: [{name: webhook, containerPort: 7000, protocol: TCP}, {name: metrics, containerPort: 8080, protocol: TCP}]}]}}}
      status: {observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1}
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: demo-server, namespace: argocd, uid: deployment-demo-server-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: server, app.kubernetes.io/managed-by: demo, app.kubernetes.io/name: demo-server, app.kubernetes.io/part-of: argocd}, annotations: {deployment.kubernetes.io/revision: '1'}, ownerReferences: [{kind: ArgoCD, name: demo, uid: argocd-demo-1, controller: true}]}
      spec: {replicas: 1, template: {metadata: {labels: {app.kubernetes.io/name: demo-server}}, spec: {containers: [{name: argocd-server, image: registry.test/argoproj/argocd, ports: [{containerPort: 8080, protocol: TCP}, {containerPort: 8083, protocol: TCP}], volumeMounts: [{mountPath: /app/config/ssh}, {mountPath: /app/config/tls}, {mountPath: /app/config/server/tls}, {mountPath: /app/config/server/tls/redis}, {mountPath: /home/argocd}, {mountPath: /home/argocd/params}, {mountPath: /tmp}], readinessProbe: {httpGet: {port: 8080, path: /healthz, scheme: HTTP}}, livenessProbe: {httpGet: {port: 8080, path: /healthz, scheme: HTTP}}, args: [argocd-server, '--insecure']}]}}}
      status: {observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1}
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: demo-applicationset-controller-1, namespace: argocd, labels: {kubernetes.io/service-name: demo-applicationset-controller}}
      addressType: IPv4
      ports: [{name: metrics, port: 8080, protocol: TCP}, {name: webhook, port: 7000, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: demo-server-1, namespace: argocd, labels: {kubernetes.io/service-name: demo-server}}
      addressType: IPv4
      ports: [{name: http, port: 8080, protocol: TCP}, {name: https, port: 8080, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: demo-applicationset-controller, namespace: argocd, uid: ingress-demo-applicationset-controller-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/managed-by: demo, app.kubernetes.io/name: demo-applicationset-controller, app.kubernetes.io/part-of: argocd}, annotations: {nginx.ingress.kubernetes.io/backend-protocol: HTTP, nginx.ingress.kubernetes.io/force-ssl-redirect: 'true'}, ownerReferences: [{kind: ArgoCD, name: demo, uid: argocd-demo-1, controller: true}]}
      spec: {rules: [{host: hooks.example.test, http: {paths: [{path: /api/webhook, pathType: ImplementationSpecific, backend: {service: {name: demo-applicationset-controller, port: {name: webhook}}}}]}}]}
      status: {loadBalancer: {}}
    - apiVersion: v1
      kind: Pod
      metadata: {name: demo-applicationset-controller-5c98fcc94b-1, namespace: argocd, uid: pod-demo-applicationset-controller-5c98fcc94b-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/name: demo-applicationset-controller, pod-template-hash: 5c98fcc94b}, ownerReferences: [{kind: ReplicaSet, name: demo-applicationset-controller-5c98fcc94b, uid: replicaset-demo-applicationset-controller-5c98fcc94b-1, controller: true}]}
      spec: {nodeName: node-1, containers: [{name: argocd-applicationset-controller, image: registry.test/argoproj/argocd, ports: [{name: webhook, containerPort: 7000, protocol: TCP}, {name: metrics, containerPort: 8080, protocol: TCP}]}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: v1
      kind: Pod
      metadata: {name: demo-server-b6855dc7d-1, namespace: argocd, uid: pod-demo-server-b6855dc7d-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/name: demo-server, pod-template-hash: b6855dc7d}, ownerReferences: [{kind: ReplicaSet, name: demo-server-b6855dc7d, uid: replicaset-demo-server-b6855dc7d-1, controller: true}]}
      spec: {nodeName: node-1, containers: [{name: argocd-server, image: registry.test/argoproj/argocd, ports: [{containerPort: 8080, protocol: TCP}, {containerPort: 8083, protocol: TCP}], volumeMounts: [{mountPath: /app/config/ssh}, {mountPath: /app/config/tls}, {mountPath: /app/config/server/tls}, {mountPath: /app/config/server/tls/redis}, {mountPath: /home/argocd}, {mountPath: /home/argocd/params}, {mountPath: /tmp}], readinessProbe: {httpGet: {port: 8080, path: /healthz, scheme: HTTP}}, livenessProbe: {httpGet: {port: 8080, path: /healthz, scheme: HTTP}}, args: [argocd-server, '--insecure']}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: v1
      kind: Secret
      metadata: {name: argocd-secret, namespace: argocd, uid: secret-argocd-secret-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/managed-by: demo, app.kubernetes.io/name: argocd-secret, app.kubernetes.io/part-of: argocd, operator.argoproj.io/tracked-by: argocd}, ownerReferences: [{kind: ArgoCD, name: demo, uid: argocd-demo-1, controller: true}]}
      type: Opaque
    - apiVersion: v1
      kind: Service
      metadata: {name: demo-applicationset-controller, namespace: argocd, uid: service-demo-applicationset-controller-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: applicationset-controller, app.kubernetes.io/managed-by: demo, app.kubernetes.io/name: demo-applicationset-controller, app.kubernetes.io/part-of: argocd}, ownerReferences: [{kind: ArgoCD, name: demo, uid: argocd-demo-1, controller: true}]}
      spec: {type: ClusterIP, selector: {app.kubernetes.io/name: demo-applicationset-controller}, ports: [{name: webhook, port: 7000, targetPort: 7000, protocol: TCP}, {name: metrics, port: 8080, targetPort: 8080, protocol: TCP}]}
      status: {loadBalancer: {}}
    - apiVersion: v1
      kind: Service
      metadata: {name: demo-server, namespace: argocd, uid: service-demo-server-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: server, app.kubernetes.io/managed-by: demo, app.kubernetes.io/name: demo-server, app.kubernetes.io/part-of: argocd}, ownerReferences: [{kind: ArgoCD, name: demo, uid: argocd-demo-1, controller: true}]}
      spec: {type: ClusterIP, selector: {app.kubernetes.io/name: demo-server}, ports: [{name: http, port: 80, targetPort: 8080, protocol: TCP}, {name: https, port: 443, targetPort: 8080, protocol: TCP}]}
      status: {loadBalancer: {}}
  deleted: []
- action: fix
  check: class-missing
  slug: use-nginx
  writes:
    - object: {kind: ArgoCD, namespace: argocd, name: demo}
      patch: [{op: add, path: /spec/applicationSet/webhookServer/ingress/annotations, value: {nginx.ingress.kubernetes.io/force-ssl-redirect: 'true'}}, {op: add, path: /spec/applicationSet/webhookServer/ingress/annotations/nginx.ingress.kubernetes.io~1backend-protocol, value: HTTP}, {op: add, path: /spec/applicationSet/webhookServer/ingress/annotations/kubernetes.io~1ingress.class, value: nginx}]
    - object: {kind: Ingress, namespace: argocd, name: demo-applicationset-controller}
      patch: [{op: add, path: /metadata/annotations/kubernetes.io~1ingress.class, value: nginx}]
  changed:
    - apiVersion: argoproj.io/v1beta1
      kind: ArgoCD
      metadata: {name: demo, namespace: argocd, uid: argocd-demo-1, creationTimestamp: '2026-01-01T00:00:00Z', finalizers: [argoproj.io/finalizer]}
      spec: {server: {host: argocd.example.test, insecure: true, ingress: {enabled: false}, grpc: {ingress: {enabled: false}}, service: {type: ''}}, applicationSet: {webhookServer: {host: hooks.example.test, ingress: {enabled: true, annotations: {kubernetes.io/ingress.class: nginx, nginx.ingress.kubernetes.io/backend-protocol: HTTP, nginx.ingress.kubernetes.io/force-ssl-redirect: 'true'}}}}, grafana: {enabled: false, ingress: {enabled: false}}, prometheus: {enabled: false, ingress: {enabled: false}}}
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: demo-applicationset-controller, namespace: argocd, uid: ingress-demo-applicationset-controller-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/managed-by: demo, app.kubernetes.io/name: demo-applicationset-controller, app.kubernetes.io/part-of: argocd}, annotations: {kubernetes.io/ingress.class: nginx, nginx.ingress.kubernetes.io/backend-protocol: HTTP, nginx.ingress.kubernetes.io/force-ssl-redirect: 'true'}, ownerReferences: [{kind: ArgoCD, name: demo, uid: argocd-demo-1, controller: true}]}
      spec: {rules: [{host: hooks.example.test, http: {paths: [{path: /api/webhook, pathType: ImplementationSpecific, backend: {service: {name: demo-applicationset-controller, port: {name: webhook}}}}]}}]}
      status: {loadBalancer: {}}
  deleted: []
- action: undo
  writes:
    - object: {kind: Ingress, namespace: argocd, name: demo-applicationset-controller}
      patch: [{op: remove, path: /metadata/annotations/kubernetes.io~1ingress.class}]
    - object: {kind: ArgoCD, namespace: argocd, name: demo}
      patch: [{op: remove, path: /spec/applicationSet/webhookServer/ingress/annotations/kubernetes.io~1ingress.class}, {op: remove, path: /spec/applicationSet/webhookServer/ingress/annotations/nginx.ingress.kubernetes.io~1backend-protocol}, {op: remove, path: /spec/applicationSet/webhookServer/ingress/annotations/nginx.ingress.kubernetes.io~1force-ssl-redirect}, {op: remove, path: /spec/applicationSet/webhookServer/ingress/annotations}]
  changed:
    - apiVersion: argoproj.io/v1beta1
      kind: ArgoCD
      metadata: {name: demo, namespace: argocd, uid: argocd-demo-1, creationTimestamp: '2026-01-01T00:00:00Z', finalizers: [argoproj.io/finalizer]}
      spec: {server: {host: argocd.example.test, insecure: true, ingress: {enabled: false}, grpc: {ingress: {enabled: false}}, service: {type: ''}}, applicationSet: {webhookServer: {host: hooks.example.test, ingress: {enabled: true}}}, grafana: {enabled: false, ingress: {enabled: false}}, prometheus: {enabled: false, ingress: {enabled: false}}}
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: demo-applicationset-controller, namespace: argocd, uid: ingress-demo-applicationset-controller-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/managed-by: demo, app.kubernetes.io/name: demo-applicationset-controller, app.kubernetes.io/part-of: argocd}, annotations: {nginx.ingress.kubernetes.io/backend-protocol: HTTP, nginx.ingress.kubernetes.io/force-ssl-redirect: 'true'}, ownerReferences: [{kind: ArgoCD, name: demo, uid: argocd-demo-1, controller: true}]}
      spec: {rules: [{host: hooks.example.test, http: {paths: [{path: /api/webhook, pathType: ImplementationSpecific, backend: {service: {name: demo-applicationset-controller, port: {name: webhook}}}}]}}]}
      status: {loadBalancer: {}}
  deleted: []
