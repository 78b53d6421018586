#!/usr/bin/env bash
# replay_corpus.sh TARGET: the target must pass the shipped corpus, and find cases of its own in it.
set -euo pipefail
log=$TEST_TMPDIR/log
status=0
"$1" -runs=0 "-artifact_prefix=$TEST_UNDECLARED_OUTPUTS_DIR/" corpus >"$log" 2>&1 || status=$?
cat "$log"
((status == 0)) && grep -q '^mpifuzz: [1-9][0-9]* cases passed$' "$log"
