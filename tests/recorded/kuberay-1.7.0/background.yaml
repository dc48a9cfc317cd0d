- apiVersion: v1
  kind: ConfigMap
  metadata: {name: ingress-nginx-controller, namespace: ingress-nginx, uid: configmap-ingress-nginx-controller-1, creationTimestamp: '2026-01-01T00:00:00Z'}
  data: {strict-validate-path-type: 'false'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: ingress-nginx-controller, namespace: ingress-nginx, uid: deployment-ingress-nginx-controller-1, creationTimestamp: '2026-01-01T00:00:00Z', annotations: {deployment.kubernetes.io/revision: '1'}}
  spec: {replicas: 1, template: {metadata: {labels: {app.kubernetes.io/name: ingress-nginx-controller}}, spec: {containers: [{name: controller, image: registry.test/ingress-nginx/controller:v1.15.1, args: [/nginx-ingress-controller, '--publish-service=ingress-nginx/ingress-nginx-controller', '--configmap=ingress-nginx/ingress-nginx-controller'], ports: [{name: http, containerPort: 80, protocol: TCP}, {name: https, containerPort: 443, protocol: TCP}]}]}}}
  status: {observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: kuberay-operator, namespace: kuberay, uid: deployment-kuberay-operator-1, creationTimestamp: '2026-01-01T00:00:00Z', annotations: {deployment.kubernetes.io/revision: '1'}}
  spec: {replicas: 1, template: {metadata: {labels: {app: kuberay-operator}}, spec: {containers: [{name: app, image: kuberay/operator:v1.7.0}]}}}
  status: {observedGeneration: 1, replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1}
- apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: {name: ingress-nginx-controller-1, namespace: ingress-nginx, labels: {kubernetes.io/service-name: ingress-nginx-controller}}
  addressType: IPv4
  ports: [{name: http, port: 80, protocol: TCP}, {name: https, port: 443, protocol: TCP}]
  endpoints: [{addresses: [198.51.100.1], conditions: {ready: true, serving: true, terminating: false}}]
- apiVersion: networking.k8s.io/v1
  kind: IngressClass
  metadata: {name: nginx, uid: ingressclass-nginx-1, creationTimestamp: '2026-01-01T00:00:00Z'}
  spec: {controller: k8s.io/ingress-nginx}
- apiVersion: v1
  kind: Node
  metadata: {name: node-1, uid: node-node-1-1, creationTimestamp: '2026-01-01T00:00:00Z'}
  spec: {}
  status: {addresses: [{type: InternalIP, address: 198.51.100.1}], nodeInfo: {kubeletVersion: ''}}
- apiVersion: v1
  kind: Pod
  metadata: {name: ingress-nginx-controller-5689fcbf8c-1, namespace: ingress-nginx, uid: pod-ingress-nginx-controller-5689fcbf8c-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app.kubernetes.io/name: ingress-nginx-controller, pod-template-hash: 5689fcbf8c}, ownerReferences: [{kind: ReplicaSet, name: ingress-nginx-controller-5689fcbf8c, uid: replicaset-ingress-nginx-controller-5689fcbf8c-1, controller: true}]}
  spec: {nodeName: node-1, containers: [{name: controller, image: registry.test/ingress-nginx/controller:v1.15.1, args: [/nginx-ingress-controller, '--publish-service=ingress-nginx/ingress-nginx-controller', '--configmap=ingress-nginx/ingress-nginx-controller'], ports: [{name: http, containerPort: 80, protocol: TCP}, {name: https, containerPort: 443, protocol: TCP}]}]}
  status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: kuberay-operator-5c5c4db7f7-1, namespace: kuberay, uid: pod-kuberay-operator-5c5c4db7f7-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {app: kuberay-operator, pod-template-hash: 5c5c4db7f7}, ownerReferences: [{kind: ReplicaSet, name: kuberay-operator-5c5c4db7f7, uid: replicaset-kuberay-operator-5c5c4db7f7-1, controller: true}]}
  spec: {nodeName: node-1, containers: [{name: app, image: kuberay/operator:v1.7.0}]}
  status: {phase: Running, podIP: 198.51.100.1, conditions: [{type: Ready, status: 'True'}]}
- apiVersion: v1
  kind: Service
  metadata: {name: ingress-nginx-controller, namespace: ingress-nginx, uid: service-ingress-nginx-controller-1, creationTimestamp: '2026-01-01T00:00:00Z'}
  spec: {type: LoadBalancer, selector: {app.kubernetes.io/name: ingress-nginx-controller}, ports: [{name: http, port: 80, targetPort: http, protocol: TCP}, {name: https, port: 443, targetPort: https, protocol: TCP}], externalTrafficPolicy: Cluster, allocateLoadBalancerNodePorts: true}
  status: {loadBalancer: {ingress: [{ip: 192.0.2.10}]}}
