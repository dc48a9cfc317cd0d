flags: {}
config:
  custom-http-errors: 404,503
ingresses:
  - '{"apiVersion":"networking.k8s.io/v1","kind":"Ingress","metadata":{"namespace":"one0","name":"down.test","creationTimestamp":"2025-01-01T00:00:00Z","annotations":{}},"spec":{"ingressClassName":"nginx","rules":[{"host":"down.test","http":{"paths":[{"path":"/","pathType":"ImplementationSpecific","backend":{"service":{"name":"empty","port":{"name":"web"}}}}]}}]}}'
  - '{"apiVersion":"networking.k8s.io/v1","kind":"Ingress","metadata":{"namespace":"one0","name":"own-codes.test","creationTimestamp":"2025-01-01T00:00:00Z","annotations":{"nginx.ingress.kubernetes.io/custom-http-errors":"502"}},"spec":{"ingressClassName":"nginx","rules":[{"host":"own-codes.test","http":{"paths":[{"path":"/","pathType":"ImplementationSpecific","backend":{"service":{"name":"empty","port":{"name":"web"}}}}]}}]}}'
  - '{"apiVersion":"networking.k8s.io/v1","kind":"Ingress","metadata":{"namespace":"one0","name":"denied.test","creationTimestamp":"2025-01-01T00:00:00Z","annotations":{"nginx.ingress.kubernetes.io/custom-http-errors":"502","nginx.ingress.kubernetes.io/auth-type":"basic"}},"spec":{"ingressClassName":"nginx","rules":[{"host":"denied.test","http":{"paths":[{"path":"/","pathType":"ImplementationSpecific","backend":{"service":{"name":"red","port":{"name":"web"}}}}]}}]}}'
answers:
  - '{"probe":{"url":"https://down.test/x"},"real":{"outcome":"error","status":500}}'
  - '{"probe":{"url":"http://down.test/x"},"real":{"outcome":"error","status":500}}'
  - '{"probe":{"url":"http://down.test/x","method":"OPTIONS"},"real":{"outcome":"error","status":500}}'
  - '{"probe":{"url":"http://down.test/x","method":"OPTIONS","headers":{"origin":"https://a.example"}},"real":{"outcome":"error","status":500}}'
  - '{"probe":{"url":"http://down.test/x","headers":{"x-forwarded-proto":"http,http"}},"real":{"outcome":"error","status":500}}'
  - '{"probe":{"url":"https://own-codes.test/x"},"real":{"outcome":"unavailable","status":503}}'
  - '{"probe":{"url":"http://own-codes.test/x"},"real":{"outcome":"unavailable","status":503}}'
  - '{"probe":{"url":"http://own-codes.test/x","method":"OPTIONS"},"real":{"outcome":"unavailable","status":503}}'
  - '{"probe":{"url":"http://own-codes.test/x","method":"OPTIONS","headers":{"origin":"https://a.example"}},"real":{"outcome":"unavailable","status":503}}'
  - '{"probe":{"url":"http://own-codes.test/x","headers":{"x-forwarded-proto":"http,http"}},"real":{"outcome":"unavailable","status":503}}'
  - '{"probe":{"url":"https://denied.test/x"},"real":{"outcome":"error","status":500}}'
  - '{"probe":{"url":"http://denied.test/x"},"real":{"outcome":"error","status":500}}'
  - '{"probe":{"url":"http://denied.test/x","method":"OPTIONS"},"real":{"outcome":"error","status":500}}'
  - '{"probe":{"url":"http://denied.test/x","method":"OPTIONS","headers":{"origin":"https://a.example"}},"real":{"outcome":"error","status":500}}'
  - '{"probe":{"url":"http://denied.test/x","headers":{"x-forwarded-proto":"http,http"}},"real":{"outcome":"error","status":500}}'
  - '{"probe":{"url":"https://any.test/x"},"real":{"outcome":"error","status":500}}'
  - '{"probe":{"url":"http://any.test/x"},"real":{"outcome":"error","status":500}}'
  - '{"probe":{"url":"http://any.test/x","method":"OPTIONS"},"real":{"outcome":"error","status":500}}'
  - '{"probe":{"url":"http://any.test/x","method":"OPTIONS","headers":{"origin":"https://a.example"}},"real":{"outcome":"error","status":500}}'
  - '{"probe":{"url":"http://any.test/x","headers":{"x-forwarded-proto":"http,http"}},"real":{"outcome":"error","status":500}}'
