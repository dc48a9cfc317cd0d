flags: {}
config: {}
ingresses:
  - '{"apiVersion":"networking.k8s.io/v1","kind":"Ingress","metadata":{"namespace":"one0","name":"primary","creationTimestamp":"2025-01-01T00:00:00Z","annotations":{}},"spec":{"ingressClassName":"nginx","rules":[{"http":{"paths":[{"path":"/","pathType":"ImplementationSpecific","backend":{"service":{"name":"red","port":{"name":"web"}}}}]}}]}}'
  - '{"apiVersion":"networking.k8s.io/v1","kind":"Ingress","metadata":{"namespace":"one0","name":"canary-b","creationTimestamp":"2025-01-01T00:00:00Z","annotations":{"nginx.ingress.kubernetes.io/canary":"true","nginx.ingress.kubernetes.io/canary-weight":"100"}},"spec":{"ingressClassName":"nginx","rules":[{"http":{"paths":[{"path":"/stray","pathType":"ImplementationSpecific","backend":{"service":{"name":"pink","port":{"name":"web"}}}}]}}],"defaultBackend":{"service":{"name":"pink","port":{"name":"web"}}}}}'
  - '{"apiVersion":"networking.k8s.io/v1","kind":"Ingress","metadata":{"namespace":"one0","name":"canary-a","creationTimestamp":"2025-01-01T00:00:00Z","annotations":{"nginx.ingress.kubernetes.io/canary":"true","nginx.ingress.kubernetes.io/canary-weight":"100"}},"spec":{"ingressClassName":"nginx","rules":[{"http":{"paths":[{"path":"/","pathType":"ImplementationSpecific","backend":{"service":{"name":"gold","port":{"name":"web"}}}}]}}]}}'
answers:
  - '{"probe":{"url":"https://any.test/x"},"real":{"outcome":"proxy","service":"one0/red","upstream":"/x"}}'
  - '{"probe":{"url":"http://any.test/x"},"real":{"outcome":"proxy","service":"one0/red","upstream":"/x"}}'
  - '{"probe":{"url":"http://any.test/x","method":"OPTIONS"},"real":{"outcome":"proxy","service":"one0/red","upstream":"/x"}}'
  - '{"probe":{"url":"http://any.test/x","method":"OPTIONS","headers":{"origin":"https://a.example"}},"real":{"outcome":"proxy","service":"one0/red","upstream":"/x"}}'
  - '{"probe":{"url":"http://any.test/x","headers":{"x-forwarded-proto":"http,http"}},"real":{"outcome":"proxy","service":"one0/red","upstream":"/x"}}'
