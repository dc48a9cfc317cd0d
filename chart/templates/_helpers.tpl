{{- define "ingress-doctor.name" -}}
{{- ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) (contains .Chart.Name .Release.Name) | trunc 50 | trimSuffix "-" }}
{{- end }}

{{/* For cluster-scoped objects, so that releases in two namespaces do not collide. */}}
{{- define "ingress-doctor.clusterWideName" -}}
{{ include "ingress-doctor.name" . }}.{{ .Release.Namespace }}
{{- end }}

{{/* Takes a list: the root context and the component. */}}
{{- define "ingress-doctor.selector" -}}
app.kubernetes.io/name: {{ (first .).Chart.Name }}
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Takes a list: the root context, the component and the object's name. */}}
{{- define "ingress-doctor.clusterWideMetadata" -}}
{{- $root := first . -}}
name: {{ last . }}
labels:
  {{- include "ingress-doctor.selector" (initial .) | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
  helm.sh/chart: {{ $root.Chart.Name }}-{{ $root.Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "ingress-doctor.metadata" -}}
namespace: {{ (first .).Release.Namespace | quote }}
{{ include "ingress-doctor.clusterWideMetadata" . }}
{{- end }}

{{- define "ingress-doctor.publicUrl" -}}
{{- if .Values.publicUrl }}
{{- .Values.publicUrl }}
{{- else if .Values.ingress.enabled }}
{{- printf "%s://%s" (ternary "http" "https" (empty .Values.ingress.tlsSecretName)) .Values.ingress.host }}
{{- end }}
{{- end }}

{{/* The pod settings that both components share. Takes a list: the root context and the component. */}}
{{- define "ingress-doctor.pod" -}}
{{- $values := (first .).Values -}}
securityContext: {{- toYaml $values.podSecurityContext | nindent 2 }}
enableServiceLinks: false
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {{- include "ingress-doctor.selector" . | nindent 8 }}
{{- with $values.image.pullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with $values.nodeSelector }}
nodeSelector: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with $values.tolerations }}
tolerations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "ingress-doctor.container" -}}
image: {{ printf "%s:%s" .Values.image.repository (toString (.Values.image.tag | default .Chart.AppVersion)) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
resources: {{- toYaml .Values.resources | nindent 2 }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- end }}

{{- define "ingress-doctor.sharedArgs" -}}
- --host=0.0.0.0
{{- /* An upgrade with --reuse-values may have no jobs. */}}
{{- with (.Values.jobs).memoryMB }}
- --job-memory={{ . }}
{{- end }}
{{- with (.Values.jobs).timeoutSeconds }}
- --job-timeout={{ . }}
{{- end }}
{{- range .Values.ignore }}
- {{ printf "--ignore=%s" . | quote }}
{{- end }}
{{- with .Values.yunikorn.url }}
- {{ printf "--yunikorn-url=%s" . | quote }}
{{- end }}
{{- end }}
