#!/usr/bin/env bash
# hardship_test.sh MPIFUZZ: a campaign meets KILLS kills at random moments, and then full disks.
# shellcheck source=tests/e2e/shell_support.sh
source tests/e2e/shell_support.sh
library=(--mpi "${MPI_HOME:-mpicc}")
RANDOM=1

# Every finding that there ever was is there, and whole.
check_findings() {
  local folder
  touch seen
  find "$1/findings" -mindepth 1 -maxdepth 1 | sort >now
  [[ -z $(comm -23 seen now) ]]
  mv now seen
  while read -r folder; do
    [[ $(ls -A "$folder") == $'finding.json\ninput.case\nreport.md\nrepro.c' ]]
    [[ $(tail -n 1 "$folder/input.case") == end && $(tail -n 1 "$folder/repro.c") == '}' ]]
  done <seen
  # It refuses a folder with anything that it cannot read.
  "$mpifuzz" report "$1" >/dev/null
}

# kill_one PATTERN: of the processes of that name, if there are any.
kill_one() {
  local victims
  mapfile -t victims < <(pgrep "$1" 2>/dev/null || true)
  ((${#victims[@]})) && kill -9 "${victims[RANDOM % ${#victims[@]}]}" 2>/dev/null
}

mkdir -p out/findings
for ((kills = 0; kills < ${KILLS:-100};)); do
  "$mpifuzz" fuzz "${library[@]}" --time 1h --out out >log 2>&1 &
  driver=$!
  # It must get over the kills of its launchers and ranks, and is then killed itself.
  for ((others = RANDOM % 5; others >= 0; --others, ++kills)); do
    sleep "$((RANDOM % 3)).$((RANDOM % 1000))"
    kill -0 $driver || { cat log && false; }
    if ((others == 0)); then
      kill -9 $driver
    elif ((RANDOM % 2)); then
      within 20 kill_one '^(rank-.*|repro)$'
    else
      within 20 kill_one '^(mpiexec.*|mpirun|hydra_pmi_proxy|orterun|prterun|prte)$'
    fi
  done
  exits 137 wait $driver
  expect_nothing_left
  check_findings out
done
echo "$kills kills"
exits 1 "$mpifuzz" fuzz "${library[@]}" --time 5s --out out
check_findings out
"$mpifuzz" status out
holds out '.workers_alive == 0 and (.findings | length) > 5'
# A kill is no abort of the library.
holds out 'all(.findings[]; .verdict == "violation" or (.title | contains(" aborts") | not))'

rm seen
mkdir disk
mount -t tmpfs -o size=16M disk disk
"$mpifuzz" fuzz "${library[@]}" --time 1h --out disk/out >log 2>errors &
within 60 holds disk/out '.findings | length > 2'
exits 1 cat /dev/zero >disk/filler
exits 125 wait $!
grep 'No space left on device' errors
grep 'All findings are saved' errors
rm disk/filler
check_findings disk/out
(($(wc -l <seen) >= $(grep -c '^found violation' log)))
exits 1 "$mpifuzz" fuzz "${library[@]}" --time 3s --out disk/out

expect_nothing_left
mount -o remount,size=2M /dev/shm
exits 125 "$mpifuzz" fuzz "${library[@]}" --time 1m --out shm --only connect 2>errors
grep '/dev/shm is full' errors
expect_nothing_left
