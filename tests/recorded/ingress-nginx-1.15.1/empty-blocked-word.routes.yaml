flags: {}
config:
  annotation-value-word-blocklist: first,
ingresses:
  - '{"apiVersion":"networking.k8s.io/v1","kind":"Ingress","metadata":{"namespace":"one0","name":"plain.test","creationTimestamp":"2025-01-01T00:00:00Z","annotations":{}},"spec":{"ingressClassName":"nginx","rules":[{"host":"plain.test","http":{"paths":[{"path":"/","pathType":"ImplementationSpecific","backend":{"service":{"name":"red","port":{"name":"web"}}}}]}}]}}'
  - '{"apiVersion":"networking.k8s.io/v1","kind":"Ingress","metadata":{"namespace":"one0","name":"annotated.test","creationTimestamp":"2025-01-01T00:00:00Z","annotations":{"nginx.ingress.kubernetes.io/ssl-redirect":"false"}},"spec":{"ingressClassName":"nginx","rules":[{"host":"annotated.test","http":{"paths":[{"path":"/","pathType":"ImplementationSpecific","backend":{"service":{"name":"red","port":{"name":"web"}}}}]}}]}}'
answers:
  - '{"probe":{"url":"https://plain.test/x"},"real":{"outcome":"proxy","service":"one0/red","upstream":"/x"}}'
  - '{"probe":{"url":"http://plain.test/x"},"real":{"outcome":"proxy","service":"one0/red","upstream":"/x"}}'
  - '{"probe":{"url":"http://plain.test/x","method":"OPTIONS"},"real":{"outcome":"proxy","service":"one0/red","upstream":"/x"}}'
  - '{"probe":{"url":"http://plain.test/x","method":"OPTIONS","headers":{"origin":"https://a.example"}},"real":{"outcome":"proxy","service":"one0/red","upstream":"/x"}}'
  - '{"probe":{"url":"http://plain.test/x","headers":{"x-forwarded-proto":"http,http"}},"real":{"outcome":"proxy","service":"one0/red","upstream":"/x"}}'
  - '{"probe":{"url":"https://annotated.test/x"},"real":{"outcome":"not-found","status":404}}'
  - '{"probe":{"url":"http://annotated.test/x"},"real":{"outcome":"not-found","status":404}}'
  - '{"probe":{"url":"http://annotated.test/x","method":"OPTIONS"},"real":{"outcome":"not-found","status":404}}'
  - '{"probe":{"url":"http://annotated.test/x","method":"OPTIONS","headers":{"origin":"https://a.example"}},"real":{"outcome":"not-found","status":404}}'
  - '{"probe":{"url":"http://annotated.test/x","headers":{"x-forwarded-proto":"http,http"}},"real":{"outcome":"not-found","status":404}}'
