valid:
  status: 200
  body:
    allowed: true
empty:
  status: 200
  body:
    allowed: true
duplicate:
  status: 200
  body:
    allowed: false
    reason: duplicate child name found with name 'A', level 1
misnamed:
  status: 200
  body:
    allowed: false
    reason: invalid queue name, max 64 characters consisting of alphanumeric characters and '-', '_', '#', '@', '/', ':' allowed
misspelt:
  status: 200
  body:
    allowed: false
    reason: |-
      yaml: unmarshal errors:
        line 1: field resource not found in type configs.QueueConfig
overcommitted:
  status: 200
  body:
    allowed: false
    reason: guaranteed resource map[vcore:2000] is larger than maximum resource map[vcore:1000] for queue a
unreadable:
  status: 200
  body:
    allowed: false
    reason: 'yaml: line 1: did not find expected node content'
