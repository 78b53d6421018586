#!/usr/bin/env bash
# real_builds_test.sh MPIFUZZ: builds the distribution's MPICH, and finds a memory error in it with each engine.
set -euo pipefail
mpifuzz=$(realpath "$1")
cd "$TEST_TMPDIR"
export XDG_CACHE_HOME=$PWD/cache
# A prefix from an earlier build-mpi saves the build.
prefix=${SANITIZED_MPICH:-$PWD/mpich}
[[ -n ${SANITIZED_MPICH:-} ]] || "$mpifuzz" build-mpi --prefix "$prefix"

for engine in libfuzzer afl; do
  status=0
  "$mpifuzz" fuzz --mpi "$prefix" --engine $engine --only neighbor,pack --ranks 2 --time 45s --out $engine || status=$?
  ((status == 1))
  grep -q 'Largest unreached functions: datatypes' $engine/coverage.md
  grep -l '"verdict": "violation"' $engine/findings/sanitizer-*/finding.json
done
