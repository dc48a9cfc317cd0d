- apiVersion: v1
  kind: Node
  metadata: {name: node-1, uid: node-node-1-1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {kubernetes.io/os: linux}}
  spec: {providerID: rke2://node-1}
  status: {addresses: [{type: InternalIP, address: 198.51.100.1}], nodeInfo: {kubeletVersion: ''}}
