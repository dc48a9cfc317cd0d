- action: create
  writes: []
  changed:
    - apiVersion: argoproj.io/v1beta1
      kind: ArgoCD
      metadata: {name: demo, namespace: argocd, uid: argocd-demo-1, creationTimestamp: '2026-01-01T00:00:00Z', finalizers: [argoproj.io/finalizer]}
      spec: {server: {host: argocd.example.test, insecure: true, ingress: {enabled: false}, grpc: {ingress: {enabled: false}}, service: {type: ''}}, grafana: {enabled: false, ingress: {enabled: false}}, prometheus: {enabled: false, ingress: {enabled: false}}}
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: demo-server, namespace: argocd, uid: deployment-demo-server-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: server, app.kubernetes.io/managed-by: demo, app.kubernetes.io/name: demo-server, app.kubernetes.io/part-of: argocd}, annotations: {deployment.kubernetes.io/revision: '1'}, ownerReferences: [{kind: ArgoCD, name: demo, uid: argocd-demo-1, controller: true}]}
      spec: {replicas: 1, template: {metadata: {labels: {app.kubernetes.io/name: demo-server}}, spec: {containers: [{name: argocd-server, image: registry.test/argoproj/argocd, ports: [{containerPort: 8080, protocol: TCP}, {containerPort: 8083, protocol: TCP}], volumeMounts: [{mountPath: /app/config/ssh}, {mountPath: /app/config/tls}, {mountPath: /app/config/server/tls}, {mountPath: /app/config/server/tls/redis}, {mountPath: /home/argocd}, {mountPath: /home/argocd/params}, {mountPath: /tmp}], readinessProbe: {httpGet: {port: 8080, path: /healthz, scheme: HTTP}}, livenessProbe: {httpGet: {port: 8080, path: /healthz, scheme: HTTP}}, args: [argocd-server, '--insecure']}]}}}
      status: {observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1}
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: demo-server-1, namespace: argocd, labels: {kubernetes.io/service-name: demo-server}}
      addressType: IPv4
      ports: [{name: http, port: 8080, protocol: TCP}, {name: https, port: 8080, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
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
      metadata: {name: demo-server, namespace: argocd, uid: service-demo-server-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: server, app.kubernetes.io/managed-by: demo, app.kubernetes.io/name: demo-server, app.kubernetes.io/part-of: argocd}, ownerReferences: [{kind: ArgoCD, name: demo, uid: argocd-demo-1, controller: true}]}
      spec: {type: ClusterIP, selector: {app.kubernetes.io/name: demo-server}, ports: [{name: http, port: 80, targetPort: 8080, protocol: TCP}, {name: https, port: 443, targetPort: 8080, protocol: TCP}]}
      status: {loadBalancer: {}}
  deleted: []
- action: edit
  writes:
    - object: {kind: IngressClass, name: nginx}
      patch: [{op: add, path: /metadata/annotations, value: {ingressclass.kubernetes.io/is-default-class: 'true'}}]
  changed:
    - apiVersion: networking.k8s.io/v1
      kind: IngressClass
      metadata: {name: nginx, uid: ingressclass-nginx-1, creationTimestamp: '2026-01-01T00:00:00Z', annotations: {ingressclass.kubernetes.io/is-default-class: 'true'}}
      spec: {controller: k8s.io/ingress-nginx}
  deleted: []
- action: edit
  writes:
    - object: {kind: ArgoCD, namespace: argocd, name: demo}
      patch: [{op: replace, path: /spec/server/ingress/enabled, value: true}, {op: replace, path: /spec/server/grpc/ingress/enabled, value: true}]
  changed:
    - apiVersion: argoproj.io/v1beta1
      kind: ArgoCD
      metadata: {name: demo, namespace: argocd, uid: argocd-demo-1, creationTimestamp: '2026-01-01T00:00:00Z', finalizers: [argoproj.io/finalizer]}
      spec: {server: {host: argocd.example.test, insecure: true, ingress: {enabled: true}, grpc: {ingress: {enabled: true}}, service: {type: ''}}, grafana: {enabled: false, ingress: {enabled: false}}, prometheus: {enabled: false, ingress: {enabled: false}}}
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: demo-grpc, namespace: argocd, uid: ingress-demo-grpc-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/managed-by: demo, app.kubernetes.io/name: demo-grpc, app.kubernetes.io/part-of: argocd}, annotations: {nginx.ingress.kubernetes.io/backend-protocol: GRPC}, ownerReferences: [{kind: ArgoCD, name: demo, uid: argocd-demo-1, controller: true}]}
      spec: {ingressClassName: nginx, tls: [{hosts: [demo-grpc], secretName: argocd-secret}], rules: [{host: demo-grpc, http: {paths: [{path: /, pathType: ImplementationSpecific, backend: {service: {name: demo-server, port: {name: https}}}}]}}]}
      status: {loadBalancer: {}}
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: demo-server, namespace: argocd, uid: ingress-demo-server-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/managed-by: demo, app.kubernetes.io/name: demo-server, app.kubernetes.io/part-of: argocd}, ownerReferences: [{kind: ArgoCD, name: demo, uid: argocd-demo-1, controller: true}]}
      spec: {tls: [{hosts: [argocd.example.test], secretName: argocd-secret}], rules: [{host: argocd.example.test, http: {paths: [{path: /, pathType: ImplementationSpecific, backend: {service: {name: demo-server, port: {name: http}}}}]}}]}
      status: {loadBalancer: {}}
  deleted: []
- action: fix
  check: class-missing
  slug: use-nginx
  writes:
    - object: {kind: ArgoCD, namespace: argocd, name: demo}
      patch: [{op: add, path: /spec/server/ingress/ingressClassName, value: nginx}]
  changed:
    - apiVersion: argoproj.io/v1beta1
      kind: ArgoCD
      metadata: {name: demo, namespace: argocd, uid: argocd-demo-1, creationTimestamp: '2026-01-01T00:00:00Z', finalizers: [argoproj.io/finalizer]}
      spec: {server: {host: argocd.example.test, insecure: true, ingress: {enabled: true, ingressClassName: nginx}, grpc: {ingress: {enabled: true}}, service: {type: ''}}, grafana: {enabled: false, ingress: {enabled: false}}, prometheus: {enabled: false, ingress: {enabled: false}}}
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: demo-server, namespace: argocd, uid: ingress-demo-server-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/managed-by: demo, app.kubernetes.io/name: demo-server, app.kubernetes.io/part-of: argocd}, ownerReferences: [{kind: ArgoCD, name: demo, uid: argocd-demo-1, controller: true}]}
      spec: {ingressClassName: nginx, tls: [{hosts: [argocd.example.test], secretName: argocd-secret}], rules: [{host: argocd.example.test, http: {paths: [{path: /, pathType: ImplementationSpecific, backend: {service: {name: demo-server, port: {name: http}}}}]}}]}
      status: {loadBalancer: {}}
  deleted: []
- action: undo
  writes:
    - object: {kind: ArgoCD, namespace: argocd, name: demo}
      patch: [{op: remove, path: /spec/server/ingress/ingressClassName}]
  changed:
    - apiVersion: argoproj.io/v1beta1
      kind: ArgoCD
      metadata: {name: demo, namespace: argocd, uid: argocd-demo-1, creationTimestamp: '2026-01-01T00:00:00Z', finalizers: [argoproj.io/finalizer]}
      spec: {server: {host: argocd.example.test, insecure: true, ingress: {enabled: true}, grpc: {ingress: {enabled: true}}, service: {type: ''}}, grafana: {enabled: false, ingress: {enabled: false}}, prometheus: {enabled: false, ingress: {enabled: false}}}
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: demo-server, namespace: argocd, uid: ingress-demo-server-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/managed-by: demo, app.kubernetes.io/name: demo-server, app.kubernetes.io/part-of: argocd}, ownerReferences: [{kind: ArgoCD, name: demo, uid: argocd-demo-1, controller: true}]}
      spec: {tls: [{hosts: [argocd.example.test], secretName: argocd-secret}], rules: [{host: argocd.example.test, http: {paths: [{path: /, pathType: ImplementationSpecific, backend: {service: {name: demo-server, port: {name: http}}}}]}}]}
      status: {loadBalancer: {}}
  deleted: []
