apiVersion: v2
name: ingress-doctor
description: Tells you why a URL does not reach its Kubernetes app, and repairs it.
type: application
version: 0.1.0
appVersion: "0.1.0"
annotations:
  artifacthub.io/license: Apache-2.0
