# An Ingress that names a port which its Service does not have.
#   ingress-doctor check -f examples --complete
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: checkout
  namespace: shop
spec:
  ingressClassName: nginx
  rules:
    - host: pay.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: cart
                port:
                  number: 9090 # Service cart listens on 80
