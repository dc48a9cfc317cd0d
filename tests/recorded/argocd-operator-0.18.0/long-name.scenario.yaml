- action: create
  writes: []
  changed:
    - apiVersion: argoproj.io/v1beta1
      kind: ArgoCD
      metadata: {name: platform-delivery-for-the-payments-team, namespace: argocd, uid: argocd-platform-delivery-for-the-payments-team-1, creationTimestamp: '2026-01-01T00:00:00Z', finalizers: [argoproj.io/finalizer]}
      spec: {server: {host: argocd.example.test, insecure: true, ingress: {enabled: true}, grpc: {ingress: {enabled: false}}, service: {type: ''}}, grafana: {enabled: false, ingress: {enabled: false}}, prometheus: {enabled: false, ingress: {enabled: false}}}
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: platform-delivery-for-the-pay-845932b-server, namespace: argocd, uid: deployment-platform-delivery-for-the-pay-845932b-server-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: server, app.kubernetes.io/managed-by: platform-delivery-for-the-payments-team, app.kubernetes.io/name: platform-delivery-for-the-pay-845932b-server, app.kubernetes.io/part-of: argocd}, annotations: {deployment.kubernetes.io/revision: '1'}, ownerReferences: [{kind: ArgoCD, name: platform-delivery-for-the-payments-team, uid: argocd-platform-delivery-for-the-payments-team-1, controller: true}]}
      spec: {replicas: 1, template: {metadata: {labels: {app.kubernetes.io/name: platform-delivery-for-the-pay-845932b-server}}, spec: {containers: [{name: argocd-server, image: registry.test/argoproj/argocd, ports: [{containerPort: 8080, protocol: TCP}, {containerPort: 8083, protocol: TCP}], volumeMounts: [{mountPath: /app/config/ssh}, {mountPath: /app/config/tls}, {mountPath: /app/config/server/tls}, {mountPath: /app/config/server/tls/redis}, {mountPath: /home/argocd}, {mountPath: /home/argocd/params}, {mountPath: /tmp}], readinessProbe: {httpGet: {port: 8080, path: /healthz, scheme: HTTP}}, livenessProbe: {httpGet: {port: 8080, path: /healthz, scheme: HTTP}}, args: [argocd-server, '--insecure']}]}}}
      status: {observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1}
    - apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: platform-delivery-for-the-pay-845932b-server-1, namespace: argocd, labels: {kubernetes.io/service-name: platform-delivery-for-the-pay-845932b-server}}
      addressType: IPv4
      ports: [{name: http, port: 8080, protocol: TCP}, {name: https, port: 8080, protocol: TCP}]
      endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: platform-delivery-for-the-payments-team-server, namespace: argocd, uid: ingress-platform-delivery-for-the-payments-team-server-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/managed-by: platform-delivery-for-the-payments-team, app.kubernetes.io/name: platform-delivery-for-the-payments-team-server, app.kubernetes.io/part-of: argocd}, ownerReferences: [{kind: ArgoCD, name: platform-delivery-for-the-payments-team, uid: argocd-platform-delivery-for-the-payments-team-1, controller: true}]}
      spec: {tls: [{hosts: [argocd.example.test], secretName: argocd-secret}], rules: [{host: argocd.example.test, http: {paths: [{path: /, pathType: ImplementationSpecific, backend: {service: {name: platform-delivery-for-the-pay-845932b-server, port: {name: http}}}}]}}]}
      status: {loadBalancer: {}}
    - apiVersion: v1
      kind: Pod
      metadata: {name: platform-delivery-for-the-pay-845932b-server-6786d89854-1, namespace: argocd, uid: pod-platform-delivery-for-the-pay-845932b-server-6786d89854-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/name: platform-delivery-for-the-pay-845932b-server, pod-template-hash: 6786d89854}, ownerReferences: [{kind: ReplicaSet, name: platform-delivery-for-the-pay-845932b-server-6786d89854, uid: replicaset-platform-delivery-for-the-pay-845932b-server-6786d89854-1, controller: true}]}
      spec: {nodeName: node-1, containers: [{name: argocd-server, image: registry.test/argoproj/argocd, ports: [{containerPort: 8080, protocol: TCP}, {containerPort: 8083, protocol: TCP}], volumeMounts: [{mountPath: /app/config/ssh}, {mountPath: /app/config/tls}, {mountPath: /app/config/server/tls}, {mountPath: /app/config/server/tls/redis}, {mountPath: /home/argocd}, {mountPath: /home/argocd/params}, {mountPath: /tmp}], readinessProbe: {httpGet: {port: 8080, path: /healthz, scheme: HTTP}}, livenessProbe: {httpGet: {port: 8080, path: /healthz, scheme: HTTP}}, args: [argocd-server, '--insecure']}]}
      status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
    - apiVersion: v1
      kind: Secret
      metadata: {name: argocd-secret, namespace: argocd, uid: secret-argocd-secret-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/managed-by: platform-delivery-for-the-payments-team, app.kubernetes.io/name: argocd-secret, app.kubernetes.io/part-of: argocd, operator.argoproj.io/tracked-by: argocd}, ownerReferences: [{kind: ArgoCD, name: platform-delivery-for-the-payments-team, uid: argocd-platform-delivery-for-the-payments-team-1, controller: true}]}
      type: Opaque
    - apiVersion: v1
      kind: Service
      metadata: {name: platform-delivery-for-the-pay-845932b-server, namespace: argocd, uid: service-platform-delivery-for-the-pay-845932b-server-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/component: server, app.kubernetes.io/managed-by: platform-delivery-for-the-payments-team, app.kubernetes.io/name: platform-delivery-for-the-pay-845932b-server, app.kubernetes.io/part-of: argocd}, ownerReferences: [{kind: ArgoCD, name: platform-delivery-for-the-payments-team, uid: argocd-platform-delivery-for-the-payments-team-1, controller: true}]}
      spec: {type: ClusterIP, selector: {app.kubernetes.io/name: platform-delivery-for-the-pay-845932b-server}, ports: [{name: http, port: 80, targetPort: 8080, protocol: TCP}, {name: https, port: 443, targetPort: 8080, protocol: TCP}]}
      status: {loadBalancer: {}}
  deleted: []
- action: fix
  check: class-missing
  slug: use-nginx
  writes:
    - object: {kind: ArgoCD, namespace: argocd, name: platform-delivery-for-the-payments-team}
      patch: [{op: add, path: /spec/server/ingress/ingressClassName, value: nginx}]
  changed:
    - apiVersion: argoproj.io/v1beta1
      kind: ArgoCD
      metadata: {name: platform-delivery-for-the-payments-team, namespace: argocd, uid: argocd-platform-delivery-for-the-payments-team-1, creationTimestamp: '2026-01-01T00:00:00Z', finalizers: [argoproj.io/finalizer]}
      spec: {server: {host: argocd.example.test, insecure: true, ingress: {enabled: true, ingressClassName: nginx}, grpc: {ingress: {enabled: false}}, service: {type: ''}}, grafana: {enabled: false, ingress: {enabled: false}}, prometheus: {enabled: false, ingress: {enabled: false}}}
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: platform-delivery-for-the-payments-team-server, namespace: argocd, uid: ingress-platform-delivery-for-the-payments-team-server-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/managed-by: platform-delivery-for-the-payments-team, app.kubernetes.io/name: platform-delivery-for-the-payments-team-server, app.kubernetes.io/part-of: argocd}, ownerReferences: [{kind: ArgoCD, name: platform-delivery-for-the-payments-team, uid: argocd-platform-delivery-for-the-payments-team-1, controller: true}]}
      spec: {ingressClassName: nginx, tls: [{hosts: [argocd.example.test], secretName: argocd-secret}], rules: [{host: argocd.example.test, http: {paths: [{path: /, pathType: ImplementationSpecific, backend: {service: {name: platform-delivery-for-the-pay-845932b-server, port: {name: http}}}}]}}]}
      status: {loadBalancer: {}}
  deleted: []
- action: undo
  writes:
    - object: {kind: ArgoCD, namespace: argocd, name: platform-delivery-for-the-payments-team}
      patch: [{op: remove, path: /spec/server/ingress/ingressClassName}]
  changed:
    - apiVersion: argoproj.io/v1beta1
      kind: ArgoCD
      metadata: {name: platform-delivery-for-the-payments-team, namespace: argocd, uid: argocd-platform-delivery-for-the-payments-team-1, creationTimestamp: '2026-01-01T00:00:00Z', finalizers: [argoproj.io/finalizer]}
      spec: {server: {host: argocd.example.test, insecure: true, ingress: {enabled: true}, grpc: {ingress: {enabled: false}}, service: {type: ''}}, grafana: {enabled: false, ingress: {enabled: false}}, prometheus: {enabled: false, ingress: {enabled: false}}}
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: platform-delivery-for-the-payments-team-server, namespace: argocd, uid: ingress-platform-delivery-for-the-payments-team-server-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/managed-by: platform-delivery-for-the-payments-team, app.kubernetes.io/name: platform-delivery-for-the-payments-team-server, app.kubernetes.io/part-of: argocd}, ownerReferences: [{kind: ArgoCD, name: platform-delivery-for-the-payments-team, uid: argocd-platform-delivery-for-the-payments-team-1, controller: true}]}
      spec: {tls: [{hosts: [argocd.example.test], secretName: argocd-secret}], rules: [{host: argocd.example.test, http: {paths: [{path: /, pathType: ImplementationSpecific, backend: {service: {name: platform-delivery-for-the-pay-845932b-server, port: {name: http}}}}]}}]}
      status: {loadBalancer: {}}
  deleted: []
