gateway-backends/cluster:
  - 'HTTPRoute/web/site backends: BackendNotFound'
  - 'HTTPRoute/web/site backends: InvalidKind'
  - 'HTTPRoute/web/site backends: PortNotFound'
  - 'HTTPRoute/web/site backends: RefNotPermitted'
gateway-headers-query-and-method/cluster: []
gateway-hostnames/cluster:
  - 'HTTPRoute/web/apex parent edge: NoMatchingListenerHostname'
  - 'HTTPRoute/web/blog parent edge: NoMatchingListenerHostname'
gateway-path-matching/cluster: []
gateway-rewrites-and-redirects/cluster: []
gateway-traefik-filters/cluster:
  - 'HTTPRoute/web/site backends: UnsupportedValue'
gateway-traefik-priority/cluster: []
gateway-backend-grant-missing/broken:
  - 'HTTPRoute/store/site backends: RefNotPermitted'
gateway-backend-grant-missing/fixed: []
gateway-backend-port-wrong/broken:
  - 'HTTPRoute/chat/assistant backends: PortNotFound'
gateway-backend-port-wrong/fixed: []
gateway-class-missing/fixed: []
gateway-duplicate-match/broken: []
gateway-duplicate-match/fixed: []
gateway-healthy-grant-per-service/fixed: []
gateway-hostname-outside-listener/broken:
  - 'HTTPRoute/brand/landing parent public: NoMatchingListenerHostname'
gateway-hostname-outside-listener/fixed: []
gateway-listeners-conflict/broken:
  - 'Gateway/edge/public listener direct: HostnameConflict'
  - 'Gateway/edge/public listener https: HostnameConflict'
gateway-listeners-conflict/fixed: []
gateway-redirect-loop/broken: []
gateway-redirect-loop/fixed: []
gateway-route-namespace-not-allowed/broken:
  - 'HTTPRoute/recipes/cookbook parent public: NotAllowedByListeners'
gateway-route-namespace-not-allowed/fixed: []
gateway-section-name-wrong/broken:
  - 'HTTPRoute/builds/dashboard parent intranet: NoMatchingParent'
gateway-section-name-wrong/fixed: []
gateway-traefik-listener-port/broken: []
gateway-traefik-listener-port/fixed: []
migration-https-redirect-shadowed/after: []
migration-login-lost/after: []
migration-prefix-strip-lost/after: []
migration-regex-host/after: []
migration-slash-redirect-lost/after: []
