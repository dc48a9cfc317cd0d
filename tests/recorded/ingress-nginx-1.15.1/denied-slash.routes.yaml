flags: {}
config: {}
ingresses:
  - '{"apiVersion":"networking.k8s.io/v1","kind":"Ingress","metadata":{"namespace":"one0","name":"allowed.test","creationTimestamp":"2025-01-01T00:00:00Z","annotations":{}},"spec":{"ingressClassName":"nginx","rules":[{"host":"allowed.test","http":{"paths":[{"path":"/x/","pathType":"ImplementationSpecific","backend":{"service":{"name":"red","port":{"name":"web"}}}}]}}]}}'
  - '{"apiVersion":"networking.k8s.io/v1","kind":"Ingress","metadata":{"namespace":"one0","name":"denied.test","creationTimestamp":"2025-01-01T00:00:00Z","annotations":{"nginx.ingress.kubernetes.io/allowlist-source-range":"office"}},"spec":{"ingressClassName":"nginx","rules":[{"host":"denied.test","http":{"paths":[{"path":"/x/","pathType":"ImplementationSpecific","backend":{"service":{"name":"red","port":{"name":"web"}}}}]}}]}}'
answers:
  - '{"probe":{"url":"https://allowed.test/x"},"real":{"outcome":"redirect","status":301,"location":"https://allowed.test/x/"}}'
  - '{"probe":{"url":"http://allowed.test/x"},"real":{"outcome":"redirect","status":301,"location":"http://allowed.test/x/"}}'
  - '{"probe":{"url":"http://allowed.test/x","method":"OPTIONS"},"real":{"outcome":"redirect","status":301,"location":"http://allowed.test/x/"}}'
  - '{"probe":{"url":"http://allowed.test/x","method":"OPTIONS","headers":{"origin":"https://a.example"}},"real":{"outcome":"redirect","status":301,"location":"http://allowed.test/x/"}}'
  - '{"probe":{"url":"http://allowed.test/x","headers":{"x-forwarded-proto":"http,http"}},"real":{"outcome":"redirect","status":301,"location":"http://allowed.test/x/"}}'
  - '{"probe":{"url":"https://denied.test/x"},"real":{"outcome":"unavailable","status":503}}'
  - '{"probe":{"url":"http://denied.test/x"},"real":{"outcome":"unavailable","status":503}}'
  - '{"probe":{"url":"http://denied.test/x","method":"OPTIONS"},"real":{"outcome":"unavailable","status":503}}'
  - '{"probe":{"url":"http://denied.test/x","method":"OPTIONS","headers":{"origin":"https://a.example"}},"real":{"outcome":"unavailable","status":503}}'
  - '{"probe":{"url":"http://denied.test/x","headers":{"x-forwarded-proto":"http,http"}},"real":{"outcome":"unavailable","status":503}}'
