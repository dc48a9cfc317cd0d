#!/bin/sh
# isolate.sh COMMAND…: runs it in a new network namespace, which has loopback and no route out.
# Only root may make one, so anyone else becomes root of a user namespace first.
[ "$(id -u)" = 0 ] || as_root=--map-root-user
exec unshare --net $as_root sh -c 'ip link set lo up && exec "$@"' isolate "$@"
