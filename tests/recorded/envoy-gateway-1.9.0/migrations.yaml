migrate/every-feature: []
migrate/every-feature/exact: []
migrate/nginx-before-validation: []
migrate/nginx-before-validation/exact: []
migrate/nginx-broken-backends:
  - 'HTTPRoute/web/site backends: BackendNotFound'
  - 'HTTPRoute/web/site backends: PortNotFound'
migrate/nginx-broken-backends/exact:
  - 'HTTPRoute/web/site backends: BackendNotFound'
  - 'HTTPRoute/web/site backends: PortNotFound'
migrate/nginx-canary: []
migrate/nginx-canary/exact: []
migrate/nginx-canary-broken-pattern: []
migrate/nginx-canary-broken-pattern/exact: []
migrate/nginx-class-selection: []
migrate/nginx-class-selection/exact: []
migrate/nginx-default-backends: []
migrate/nginx-default-backends/exact: []
migrate/nginx-denied-locations:
  - 'SecurityPolicy/web/dots-in-path policy: Invalid'
migrate/nginx-denied-locations/exact:
  - 'SecurityPolicy/web/dots-in-path policy: Invalid'
migrate/nginx-docs-path-matching: []
migrate/nginx-docs-path-matching/exact: []
migrate/nginx-docs-rewrite: []
migrate/nginx-docs-rewrite/exact: []
migrate/nginx-duplicates: []
migrate/nginx-duplicates/exact: []
migrate/nginx-encoding: []
migrate/nginx-encoding/exact: []
migrate/nginx-hosts: []
migrate/nginx-hosts/exact: []
migrate/nginx-https-redirect:
  - 'Gateway/ingress-nginx/nginx-to-eg listener https-nosecret.test: InvalidCertificateRef'
migrate/nginx-https-redirect/exact:
  - 'Gateway/ingress-nginx/nginx-to-eg listener https-nosecret.test: InvalidCertificateRef'
migrate/nginx-invalid-annotations: []
migrate/nginx-invalid-annotations/exact: []
migrate/nginx-kuberay-dashboard: []
migrate/nginx-kuberay-dashboard/exact: []
migrate/nginx-kuberay-optional-slash: []
migrate/nginx-kuberay-optional-slash/exact: []
migrate/nginx-path-types: []
migrate/nginx-path-types/exact: []
migrate/nginx-pcre-syntax: []
migrate/nginx-pcre-syntax/exact: []
migrate/nginx-redirects: []
migrate/nginx-redirects/exact: []
migrate/nginx-regex-spreading: []
migrate/nginx-regex-spreading/exact: []
migrate/nginx-rewrite-without-captures: []
migrate/nginx-rewrite-without-captures/exact: []
migrate/nginx-trailing-slash-redirect: []
migrate/nginx-trailing-slash-redirect/exact: []
