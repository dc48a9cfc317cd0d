image:
  # Build the Dockerfile and push it to a registry that the cluster can pull from.
  repository: ingress-doctor
  # Defaults to the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

replicas: 2

# What the dashboard calls this cluster.
clusterName: ""
# The address that users open. Defaults to the Ingress's, and is needed for OIDC.
publicUrl: ""
# Turns off repairs for everyone.
readOnly: false
# Lets users send a real request to the address that their own route publishes.
probes: false
# How long repairs stay in the history.
retentionDays: 90
# Checks or findings to silence.
ignore: []

auth:
  # token: users paste a Kubernetes token. oidc: they sign in at your provider.
  method: token
  oidc:
    issuer: ""
    clientId: ""
    # A Secret in this namespace with the key client-secret. Leave empty for a public client.
    existingSecret: ""
    # client_secret_post or client_secret_basic. Empty to use what the provider takes.
    clientAuth: ""
    scopes: openid email
    # For API servers that reject the provider's tokens. The service account may then act as any
    # user or group, so whoever controls it or this namespace controls the cluster.
    impersonate: false
    usernameClaim: email
    groupsClaim: groups
    usernamePrefix: ""
    groupsPrefix: ""

# Checks TLS Secrets and their certificates. Kubernetes cannot grant that without granting the
# right to read every Secret, so it is off.
certificateChecks: false

service:
  type: ClusterIP
  port: 80

metrics:
  enabled: true
  port: 9090

ingress:
  enabled: false
  className: ""
  host: ""
  # Serves HTTPS with the certificate in this Secret.
  tlsSecretName: ""
  annotations: {}

webhook:
  enabled: false
  replicas: 2
  # Denies new errors that no later object could cure. Otherwise it only warns.
  enforce: false
  timeoutSeconds: 5
  # This release's namespace is always left out.
  excludeNamespaces: []
  # Has cert-manager issue and renew the certificate. Otherwise Helm makes one for ten years.
  certManager: false

yunikorn:
  # The scheduler's REST address, which judges queue configuration. Empty to skip that check.
  url: ""
  namespace: yunikorn

# The budget of one heavy job, such as a migration. Raise resources.limits.memory by as much as memoryMB.
jobs:
  memoryMB: 450
  timeoutSeconds: 600

resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 1Gi

podSecurityContext:
  runAsNonRoot: true
  # OpenShift assigns its own: set these two to null there.
  runAsUser: 1000
  runAsGroup: 1000
  seccompProfile:
    type: RuntimeDefault

podAnnotations: {}
nodeSelector: {}
tolerations: []
# More variables for the containers, such as TZ.
env: []
