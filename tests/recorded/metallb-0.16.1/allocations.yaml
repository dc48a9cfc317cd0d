a free address: {held: [192.0.2.240], address: 192.0.2.241}
no pool: {held: [], logged: pools are empty}
a pool in another namespace: {held: [], logged: pools are empty}
a pool that is used up: {held: [192.0.2.8], reason: AllocationFailed, message: 'Failed to allocate IP for "db/postgres": no available IPs'}
a pool that avoids .0 and .255: {held: [], address: 192.0.3.1}
the same pool, used up: {held: [192.0.3.1], reason: AllocationFailed, message: 'Failed to allocate IP for "db/postgres": no available IPs'}
a pool without autoAssign: {held: [], reason: AllocationFailed, message: 'Failed to allocate IP for "db/postgres": no available IPs'}
the same pool, by name: {held: [], address: 192.0.2.240}
a pool for another namespace: {held: [], reason: AllocationFailed, message: 'Failed to allocate IP for "db/postgres": no available IPs'}
a pool for another namespace, by name: {held: [], reason: AllocationFailed, message: 'Failed to allocate IP for "db/postgres": pool lan not compatible for ip assignment'}
an address of a pool for other Services: {held: [], reason: AllocationFailed, message: 'Failed to allocate IP for "db/postgres": pool lan not compatible for ip assignment'}
a pool that selects the Service: {held: [], address: 192.0.2.240}
an unknown pool: {held: [], reason: AllocationFailed, message: 'Failed to allocate IP for "db/postgres": unknown pool "wan"'}
an empty pool name: {held: [], address: 192.0.2.240}
an address outside the pools: {held: [], reason: AllocationFailed, message: 'Failed to allocate IP for "db/postgres": ["192.0.2.9"] is not allowed in config'}
an address outside the named pool: {held: [], reason: AllocationFailed, message: 'Failed to allocate IP for "db/postgres": requested loadBalancer IP(s) ["192.0.2.8"] is not compatible with requested address pool lan'}
an address that is asked for twice over: {held: [], reason: AllocationFailed, message: 'Failed to allocate IP for "db/postgres": service can not have both metallb.io/loadBalancerIPs and svc.Spec.LoadBalancerIP'}
an address in use: {held: [192.0.2.8], reason: AllocationFailed, message: 'Failed to allocate IP for "db/postgres": can''t change sharing key for "db/postgres", address also in use by db/holder'}
an address that is shared: {held: [192.0.2.8], address: 192.0.2.8}
a shared address whose port is taken: {held: [192.0.2.8], reason: AllocationFailed, message: 'Failed to allocate IP for "db/postgres": port TCP/5432 is already in use on "192.0.2.8"'}
a pool of the other IP family: {held: [], reason: AllocationFailed, message: 'Failed to allocate IP for "db/postgres": no available IPs'}
