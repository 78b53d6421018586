# shellcheck shell=bash
# What the slow shell tests share. Source it first: the test then runs in namespaces of its own, out of sight of
# this machine's network, processes and /dev/shm, and in a folder with a space in its name. Needs root.
set -Eeuo pipefail
[[ -n ${INSIDE:-} ]] ||
  INSIDE=1 exec unshare --net --uts --mount --pid --fork --kill-child --mount-proc bash -c '"$@"; exit' - "$0" "$@"
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR

# shellcheck disable=SC2034  # For the tests.
mpifuzz=$(realpath "$1") sources=$PWD
mount -t tmpfs shm /dev/shm
ip link set lo up
hostname localhost
export XDG_CACHE_HOME=$TEST_TMPDIR/cache
mkdir "$TEST_TMPDIR/my work"
cd "$TEST_TMPDIR/my work" || exit

# within SECONDS COMMAND...: waits until the command succeeds.
within() {
  local until=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < until)) || return 1
    sleep 0.2
  done
}

# exits STATUS COMMAND...
exits() {
  local status=0
  "${@:2}" || status=$?
  ((status == $1)) || { echo "the status is $status, not $1" && false; }
}

# status_of FOLDER FILTER
status_of() { "$mpifuzz" status --json "$1" | jq -r "$2"; }
holds() { [[ -d $1/findings && $(status_of "$@") == true ]]; }

leftovers() {
  pgrep -af "$XDG_CACHE_HOME/mpifuzz/build-|mpifuzz-scratch" || true
  find /dev/shm -mindepth 1 -maxdepth 1
}
nothing_is_left() { [[ -z $(leftovers) ]]; }
expect_nothing_left() { within 5 nothing_is_left || { leftovers && false; }; }

# layer WRAPPER: builds the faulty layer as layer.so in the cache, whose path has no space.
layer() {
  mkdir -p "$XDG_CACHE_HOME"
  MPICH_CC=gcc OMPI_CC=gcc "$1" -std=c99 -shared -fPIC "$sources"/tests/e2e/faulty_{layer,programs}.c \
    -o "$XDG_CACHE_HOME/layer.so"
}

# The features on which released libraries are right.
# shellcheck disable=SC2034
tame=(--skip "bottom,large-count,lifetime,empty,negative,overlap,interleave,misaligned,unpinned,mixed,exotic,deep")
