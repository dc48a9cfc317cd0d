/** Its rewrite names a capture that the path lacks. */
export function exampleManifest(namespace = "default"): string {
  return `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: example
  namespace: ${namespace}
  annotations:
    nginx.ingress.kubernetes.io/rewrite-target: /$2
spec:
  ingressClassName: nginx
  rules:
    - host: example.test
      http:
        paths:
          - path: /api/(.*)
            pathType: ImplementationSpecific
            backend:
              service:
                name: example
                port:
                  number: 80
---
apiVersion: v1
kind: Service
metadata:
  name: example
  namespace: ${namespace}
spec:
  type: ExternalName
  externalName: api.example.test
`;
}
