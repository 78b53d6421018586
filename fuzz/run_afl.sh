#!/usr/bin/env bash
# run_afl.sh NAME TARGET MUTATOR|- [AFL_FUZZ_OPTION...]: runs a target under afl-fuzz, from the data files' folder.
# Without -i it starts from the shipped corpus, and without -o it writes to afl-out/NAME.
set -euo pipefail
name=$1 target=$(realpath "$2") seeds=$PWD/corpus
if [[ $3 != - ]]; then
  mutator=$(realpath "$3")
  export MPIFUZZ_TARGET=$name AFL_CUSTOM_MUTATOR_LIBRARY=$mutator AFL_CUSTOM_MUTATOR_ONLY=1 AFL_DISABLE_TRIM=1
fi
shift 3
cd "${BUILD_WORKING_DIRECTORY:-.}"

defaults=()
if [[ " $*" != *" -i"* ]]; then
  # afl-fuzz ignores symbolic links, which is what Bazel's data files are.
  defaults+=(-i "$(dirname "$(realpath "$seeds/matrix.case")")")
fi
if [[ " $*" != *" -o"* ]]; then
  mkdir -p afl-out
  defaults+=(-o "afl-out/$name")
fi
# Its own estimate, from the quickest cases, would take large ones for hangs.
[[ " $*" == *" -t"* ]] || defaults+=(-t 2000)
export AFL_SKIP_BIN_CHECK=1 AFL_MAP_SIZE=65536 AFL_SKIP_CPUFREQ=1
export AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1
[[ -v AFL_NO_AFFINITY ]] || export AFL_TRY_AFFINITY=1
exec afl-fuzz "${defaults[@]}" "$@" -- "$target"
