flags: {}
config: {}
ingresses:
  - '{"apiVersion":"networking.k8s.io/v1","kind":"Ingress","metadata":{"namespace":"one0","name":"fallback","creationTimestamp":"2025-01-01T00:00:00Z","annotations":{"nginx.ingress.kubernetes.io/auth-tls-secret":"ca"}},"spec":{"ingressClassName":"nginx","rules":[{"host":"a.test"}],"defaultBackend":{"service":{"name":"red","port":{"name":"web"}}}}}'
answers:
  - '{"probe":{"url":"https://a.test/x"},"real":{"outcome":"unavailable","status":503}}'
  - '{"probe":{"url":"http://a.test/x"},"real":{"outcome":"unavailable","status":503}}'
  - '{"probe":{"url":"http://a.test/x","method":"OPTIONS"},"real":{"outcome":"unavailable","status":503}}'
  - '{"probe":{"url":"http://a.test/x","method":"OPTIONS","headers":{"origin":"https://a.example"}},"real":{"outcome":"unavailable","status":503}}'
  - '{"probe":{"url":"http://a.test/x","headers":{"x-forwarded-proto":"http,http"}},"real":{"outcome":"unavailable","status":503}}'
