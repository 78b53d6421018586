#!/usr/bin/env bash
# slurm_test.sh MPIFUZZ: campaigns on a Slurm with two node daemons, on each wrapper in MPI_WRAPPERS.
# shellcheck source=tests/e2e/shell_support.sh
source tests/e2e/shell_support.sh

start_slurm() {
  local dir=$TEST_TMPDIR/slurm node
  # The paths of sockets must be short.
  mount -t tmpfs run /run
  mkdir -p "$dir" /run/slurm/{state,n1,n2,%n}
  # Slurm resolves no name on a host that has only 127.0.0.1.
  ip link add hub up type bridge
  ip address add 192.0.2.1/24 dev hub
  mungekey --create --keyfile /run/slurm/key
  munged --force --key-file /run/slurm/key --socket /run/slurm/munge --pid-file /run/slurm/munge.pid \
    --log-file "$dir/munge.log" --seed-file /run/slurm/seed
  export SLURM_CONF=$dir/slurm.conf
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost
AuthInfo=socket=/run/slurm/munge,cred_expire=10
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=2
SlurmdParameters=config_overrides
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/%n
SlurmctldPidFile=/run/slurm/controller.pid
SlurmdPidFile=/run/slurm/%n.pid
SlurmctldLogFile=$dir/controller.log
SlurmdLogFile=$dir/%n.log
TmpFS=/run/slurm/%n
MailProg=/bin/true
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=17001 CPUs=2
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=17002 CPUs=2
PartitionName=all Nodes=n1,n2 Default=YES
END
  slurmctld
  # Slurm's PMIx leaves the %n in its paths as it is.
  for node in n1 n2; do
    unshare --mount sh -c "mount --bind /run/slurm/$node /run/slurm/%n && slurmd -N $node"
  done
  within 60 nodes_are_idle
}
nodes_are_idle() { [[ $(sinfo -h -t idle -o %D 2>/dev/null) == 2 ]]; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }
finish() { within 400 queue_is_empty && expect_nothing_left; }
submit() { "$mpifuzz" submit "$@" | sed -n 's/^Submitted batch job //p'; }

# Four workers meet the same planted faults. One is requeued and one cancelled.
array() {
  local out="$2 100% it's" job
  layer "$1"
  job=$(submit --mpi "$1" --workers 4 --time 50s --out "$out" --only pack,send,query,vector,indexed,indexed_block,dup "${tame[@]}" \
    --env "LD_PRELOAD=$XDG_CACHE_HOME/layer.so" --env FAULT=gap_write,extent,segfault)
  within 120 holds "$out" '.workers_alive == 4 and (.findings | length) >= 3 and all(.workers[]; .cases_per_s > 0)'
  scontrol requeue "${job}_2"
  scancel "${job}_3"
  finish
  "$mpifuzz" status "$out"
  holds "$out" '.workers_ended == 4 and .workers_lost == 0 and .corpus > 0'
  holds "$out" '[.findings[].verdict] == ["violation", "violation", "violation"]'
  (($(cat "$out"/logs/*.log | grep -c '^found ') == 3))
  grep 'Resuming after 1 run, with 3 findings and 0:[0-4][0-9] left' "$out/logs/${job}_2.log"
  (($(jq .cases "$out/stats.json") == $(jq -s 'map(.cases) | add' "$out"/workers/*.json)))
}

# across_nodes WRAPPER FOLDER: the library's own bugs, with ranks on both nodes.
across_nodes() {
  submit --mpi "$1" --nodes 2 --ranks 2 --time 60s --out "$2" --only external32,send,status
  within 120 has_ranks_on n1
  within 120 has_ranks_on n2
  finish
  cat "$2"/logs/*.log
  holds "$2" '.workers_ended == 1 and .transfers > 1000 and any(.findings[]; .verdict == "violation")'
  grep -q 'srun .*--nodes=2' "$2"/findings/*/report.md
}
has_ranks_on() {
  local rank
  for rank in $(pgrep '^rank-' || true); do grep -qsz "^SLURMD_NODENAME=$1" "/proc/$rank/environ" && return; done
  return 1
}

# A site whose wrapper is cc, which does not know -show, and which has no mpiexec.
only_cc_and_srun() {
  local program
  mkdir site
  for program in /usr/bin/*; do [[ ${program##*/} == @(mpi*|orte*|prte*|cc) ]] || echo "$program"; done |
    xargs -d '\n' ln -s -t site
  printf '#!/bin/sh\ncase $* in -show*) exit 1 ;; esac\nPATH=/usr/bin MPICH_CC=gcc OMPI_CC=gcc exec %q "$@"\n' "$1" >site/cc
  chmod +x site/cc
  PATH=$PWD/site exits 125 "$mpifuzz" doctor
  PATH=$PWD/site submit --time 15s --out cray --only pack,send "${tame[@]}"
  finish
  cat cray/logs/*.log
  holds cray '.workers_ended == 1 and .transfers > 1000 and .findings == []'
  rm -r site cray
}

# The warning comes at once, since less than a minute is left. Slurm looks at limits twice a minute.
time_limit() {
  local job
  job=$(submit --mpi "$1" --time 1h --out limited --only pack "${tame[@]}" -- --time=1)
  within 120 holds limited '.workers_ended == 1 and .cases > 0'
  within 90 grep 'Resuming after 1 run, .* 59:.. left' "limited/logs/${job}_1.log"
  scancel "$job"
  finish
}

start_slurm
read -ra wrappers <<<"${MPI_WRAPPERS:-mpicc.mpich mpicc.openmpi}"
for i in "${!wrappers[@]}"; do
  wrapper=$(command -v "${wrappers[i]}")
  array "$wrapper" "array $i"
  across_nodes "$wrapper" "nodes $i"
  only_cc_and_srun "$wrapper"
  "$mpifuzz" merge "array $i"* "nodes $i" --mpi "$wrapper" --out "all $i"
  holds "all $i" '.workers_ended == 5 and (.findings | length) > 3'
done
time_limit "$wrapper"
((${#wrappers[@]} == 1)) || exits 2 "$mpifuzz" submit --mpi "$wrapper" --out "all 0"
