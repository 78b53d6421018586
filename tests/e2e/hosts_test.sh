#!/usr/bin/env bash
# hosts_test.sh MPIFUZZ: fuzzes across three hosts, which are network namespaces with a /dev/shm each. Needs root.
set -euo pipefail
# All of it happens out of sight of this machine's network and files.
[[ -n ${INSIDE:-} ]] || INSIDE=1 exec unshare --net --mount --pid --fork --kill-child --mount-proc "$0" "$@"

mpifuzz=$(realpath "$1") scenarios=$(dirname "$(realpath corpus/scenarios/master-workers.case)")
library=(--mpi "${MPI_HOME:-mpicc}")
cd "$TEST_TMPDIR"
export XDG_CACHE_HOME=$PWD/cache
mount -t tmpfs run /run
mount -t tmpfs shm /dev/shm
ip link set lo up
ip link add hub up type bridge
ip address add 192.0.2.1/24 dev hub
echo "192.0.2.1 $HOSTNAME" >hosts
echo "127.0.0.1 localhost" >>hosts
mount --bind hosts /etc/hosts

mkdir bin
for number in 2 3; do
  host=node$number
  echo "192.0.2.$number $host" >>hosts
  ip netns add $host
  ip link add to$host up master hub type veth peer name eth0 netns $host
  ip -n $host address add 192.0.2.$number/24 dev eth0
  ip -n $host link set eth0 up
  ip -n $host link set lo up
  # Its sshd: what this starts is no child of mpifuzz, so only the agents can end it.
  mkfifo $host.requests
  # shellcheck disable=SC2016  # For the inner shell.
  ip netns exec $host unshare --uts env -i "PATH=$PATH" "HOME=$PWD" bash -c '
    hostname "$1" && mount -t tmpfs shm /dev/shm
    while read -r request; do setsid bash "$request" </dev/null & done <>"$1.requests"' - $host &
  daemons+=($!)
done
cat >bin/ssh <<END
#!/usr/bin/env bash
while [[ \$1 == -* ]]; do shift; done
host=\$1 request=\$(mktemp -p "$PWD") && shift
mkfifo "\$request.out"
echo "exec >\$request.out 2>&1; \$*" >"\$request"
echo "\$request" >"$PWD/\$host.requests"
exec cat "\$request.out"
END
chmod +x bin/ssh
export PATH=$PWD/bin:$PATH
hosts=(--hosts "node2,node3")

# Prints the ranks and agents that still run on the hosts, and the files that they left.
leftovers() {
  pgrep -af "$XDG_CACHE_HOME/mpifuzz/build-" || true
  for daemon in "${daemons[@]}"; do find "/proc/$daemon/root/dev/shm" -mindepth 1; done
}
expect_nothing_left() {
  for _ in {1..100}; do
    [[ -n $(leftovers) ]] || return 0
    sleep 0.1
  done
  leftovers && return 1
}
sent_by() { ip netns exec "$1" cat /sys/class/net/eth0/statistics/tx_bytes; }

"$mpifuzz" replay "${library[@]}" "${hosts[@]}" --transport tcp "$scenarios/master-workers.case" | grep '^pass '
(($(sent_by node2) > 4000000 && $(sent_by node3) > 4000000))
expect_nothing_left

status=0
"$mpifuzz" fuzz "${library[@]}" "${hosts[@]}" --transport tcp --time 30s --seed 1 --out out || status=$?
((status == 1))
grep -q '"transport": "tcp"' out/stats.json
grep -l '"verdict": "violation"' out/findings/*/finding.json
grep -q "The site's hosts" out/findings/*/report.md
# A report may be made public.
if grep 'node[23]' out/findings/*/report.md; then exit 1; fi
expect_nothing_left

"$mpifuzz" fuzz "${library[@]}" "${hosts[@]}" --transport tcp --time 1h --out killed >/dev/null &
until grep -qs '"cases": [1-9]' killed/stats.json; do kill -0 $! && sleep 0.2; done
[[ -n $(leftovers) ]]
kill -9 $!
expect_nothing_left
