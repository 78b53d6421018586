#!/usr/bin/env bash
# softroce_test.sh MPIFUZZ SOFTROCE: fuzzes and replays over verbs in the guest, on the library of MPI_HOME or mpicc.
set -euo pipefail
mpifuzz=$(realpath "$1") softroce=$(realpath "$2") scenarios=$(realpath corpus/scenarios/collective-storm.case)
library=(--mpi "${MPI_HOME:-mpicc}")
cd "$TEST_TMPDIR"
export XDG_CACHE_HOME=$PWD/cache

status=0
# shellcheck disable=SC2016  # For the shell in the guest.
"$softroce" sh -c 'echo "$1" >written; exit 7' - 'two words' || status=$?
((status == 7))
[[ $(<written) == 'two words' ]]

status=0
"$softroce" "$mpifuzz" fuzz "${library[@]}" --transport ib --time 60s --seed 1 --out out || status=$?
((status <= 1))
cat out/stats.json
number() { sed -n "s/^  \"$1\": \([0-9]*\).*/\1/p" out/stats.json; }
grep -q '"transport": "ib"' out/stats.json
grep -qE 'rxe0|verbs|openib btl' out/stats.json
(($(number transfers) > 1000 && $(number device_packets) > 1000))

"$softroce" "$mpifuzz" replay "${library[@]}" --transport ib "$scenarios" | grep '^pass '
