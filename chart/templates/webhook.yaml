{{- if .Values.webhook.enabled }}
{{- $name := printf "%s-webhook" (include "ingress-doctor.name" .) }}
{{- $metadata := include "ingress-doctor.metadata" (list . "webhook" $name) }}
{{- $selector := include "ingress-doctor.selector" (list . "webhook") }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- $metadata | nindent 2 }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- $metadata | nindent 2 }}
spec:
  replicas: {{ .Values.webhook.replicas }}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- $selector | nindent 8 }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      serviceAccountName: {{ $name }}
      {{- include "ingress-doctor.pod" (list . "webhook") | nindent 6 }}
      volumes:
        - name: tls
          secret: { secretName: {{ $name }} }
      containers:
        - name: webhook
          {{- include "ingress-doctor.container" . | nindent 10 }}
          args:
            - webhook
            - --port=8443
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            {{- include "ingress-doctor.sharedArgs" . | nindent 12 }}
            {{- if .Values.webhook.enforce }}
            - --enforce
            {{- end }}
          {{- with .Values.env }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          volumeMounts:
            - { name: tls, mountPath: /tls, readOnly: true }
          ports:
            - { name: https, containerPort: 8443 }
          readinessProbe:
            httpGet: { path: /healthz, port: https, scheme: HTTPS }
            periodSeconds: 5
            timeoutSeconds: 5
          # /healthz fails while the cache loads, which a restart would not cure.
          livenessProbe:
            tcpSocket: { port: https }
            failureThreshold: 6
---
apiVersion: v1
kind: Service
metadata: {{- $metadata | nindent 2 }}
spec:
  selector: {{- $selector | nindent 4 }}
  ports:
    - { name: https, port: 443, targetPort: https }
{{- end }}
