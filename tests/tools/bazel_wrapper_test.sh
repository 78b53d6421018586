#!/usr/bin/env bash
# Tests tools/bazel on mock machines. Its PATH holds only mocks and a few basic tools,
# so nothing is installed or downloaded. Run it from the top of the checkout or through Bazel.
# shellcheck disable=SC2016,SC2317  # Mock bodies expand when they run; tests are called by name.
set -uo pipefail

tools=$PWD/tools
scratch=$(realpath "$(mktemp -d "${TEST_TMPDIR:-/tmp}/wrapper.XXXXXX")") || exit
trap 'rm -rf "$scratch"' EXIT

# script PATH BODY
script() {
  mkdir -p "${1%/*}"
  printf '#!%s\n%s\n' "$BASH" "$2" >"$1"
  chmod +x "$1"
}

# mock NAME BODY: a command that logs its arguments first.
mock() { script "$machine/bin/$1" "echo \"$1 \$*\" >>\"\$MACHINE/calls\"; $2"; }

# fake_bazel PATH VERSION: prints how it was started.
fake_bazel() {
  script "$1" "[[ \$1 != --version ]] || { echo 'bazel $2'; exit; }"'
    echo "ran=$0 cwd=$PWD caller=${MPIFUZZ_CALLER_DIR:-} path=$PATH;"
    printf "<%s>" "$@"
    exit "${BAZEL_STATUS:-0}"'
}

# fake_launcher PATH VERSION: calls the workspace's wrapper back, as Bazelisk and Debian's bazel do.
fake_launcher() {
  fake_bazel "$machine/downloaded/$2" "$2"
  script "$1" '((SHLVL < 10)) || exit 99
    BAZEL_REAL=$MACHINE/downloaded/'"$2"' "$MACHINE/check out/tools/bazel" "$@"; exit'
}

fake_conda_environment() {
  mkdir -p "$1/conda-meta" "$1/lib/jvm"
  fake_bazel "$1/bin/bazel-real" "7.7.1- (@non-git)"
  script "$1/bin/bazel" 'exec "$0-real" $*'
}

mock_conda() {
  fake_conda_environment "$machine/environment"
  mock "$1" 'while [[ $1 != --prefix ]]; do shift; done; cp -r "$MACHINE/environment" "$2"'
}

mock_npm() {
  fake_launcher "$machine/package/node_modules/.bin/bazelisk" 7.7.1
  mock npm 'while [[ $1 != --prefix ]]; do shift; done; cp -r "$MACHINE/package" "$2"'
}

# A machine with root, an MPI library, every Debian package that is not in $machine/missing, and no Bazel.
new_machine() {
  machine=$scratch/$1
  checkout="$machine/check out"
  mkdir -p "$machine/bin" "$checkout/tools"
  cp "$tools"/{bazel,outside.bazelrc,setup.sh} "$checkout/tools"
  echo 7.7.1 >"$checkout/.bazelversion"
  touch "$checkout/WORKSPACE" "$machine/calls" "$machine/missing"
  for tool in bash cp flock grep mkdir realpath rm; do ln -s "$(type -P $tool)" "$machine/bin"; done
  script "$machine/bin/gcc" 'echo 16.2.0'
  script "$machine/bin/id" 'echo "${USER_ID:-0}"'
  script "$machine/bin/mpicc" ''
  script "$machine/bin/dpkg-query" 'for name in "${@:4}"; do
    if grep -qxF "$name" "$MACHINE/missing"; then echo " $name=config-files "; else echo " $name=installed "; fi
  done'
  mock apt-get 'echo apt chatter; exit "${APT_STATUS:-0}"'
  cd "$checkout" || exit
}

lacks_packages() { printf '%s\n' "$@" >"$machine/missing"; }

# run [NAME=VALUE...] -- ARGUMENT...: sets status, out, err and calls.
run() {
  local settings=()
  while [[ $1 != -- ]]; do settings+=("$1") && shift; done
  : >"$machine/calls"
  out=$(env -i PATH="$machine/bin" HOME="$machine/home" MACHINE="$machine" "${settings[@]}" \
    "$checkout/tools/bazel" "${@:2}" 2>"$machine/err")
  status=$?
  err=$(<"$machine/err") calls=$(<"$machine/calls")
}

fail() {
  printf '%s\n' "line ${BASH_LINENO[1]}: $1" "stdout: $out" "stderr: $err" "calls: $calls"
  exit 1
}
equals() { [[ $1 == "$2" ]] || fail "expected '$2', got '$1'"; }
contains() { [[ $1 == *"$2"* ]] || fail "expected '$2' in '$1'"; }
omits() { [[ $1 != *"$2"* ]] || fail "did not expect '$2' in '$1'"; }

test_is_silent_when_nothing_is_missing() {
  fake_bazel "$machine/bin/bazel" 7.4.0
  run BAZEL_STATUS=3 -- test //...
  equals "$status:$err:$calls" 3::
  contains "$out" $'\n<test><//...>'
}

test_installs_only_the_missing_packages() {
  fake_bazel "$machine/bin/bazel" 7.7.1
  lacks_packages binutils libfmt-dev mpich libmpich-dev
  run -- info
  equals "$status" 0
  equals "${calls##*--no-install-recommends }" "binutils libfmt-dev"
  contains "$err" "installing Debian packages: binutils libfmt-dev"
  omits "$out" "apt chatter"
}

test_installs_mpich_when_there_is_no_mpicc() {
  fake_bazel "$machine/bin/bazel" 7.7.1
  rm "$machine/bin/mpicc"
  lacks_packages mpich libmpich-dev
  run -- info
  equals "${calls##*--no-install-recommends }" "mpich libmpich-dev"
}

test_names_the_packages_and_stops_without_root() {
  fake_bazel "$machine/bin/bazel" 7.7.1
  lacks_packages clang-22 bazel-skylib
  run USER_ID=1000 -- info
  equals "$status:$out:$calls" 125::
  contains "$err" "apt-get install --no-install-recommends clang-22 bazel-skylib"
}

test_refuses_an_older_gcc_unless_cc_names_a_new_one() {
  fake_bazel "$machine/bin/bazel" 7.7.1
  script "$machine/bin/gcc" 'echo 12'
  run -- info
  equals "$status:$out:$calls" 125::
  contains "$err" "needs GCC 16"
  script "$machine/bin/gcc-17" 'echo 17.1.0'
  run CC=gcc-17 -- info
  equals "$status" 0
}

test_stops_when_apt_fails() {
  fake_bazel "$machine/bin/bazel" 7.7.1
  lacks_packages binutils
  run APT_STATUS=100 -- info
  equals "$status:$out" 125:
}

test_names_the_packages_on_another_distribution() {
  rm "$machine/bin/dpkg-query"
  run -- info
  equals "$status" 125
  contains "$err" librapidcheck-dev
}

test_prefers_bazel_real() {
  fake_bazel "$machine/bin/bazel" 7.7.1
  fake_bazel "$machine/offered" 7.7.1
  run BAZEL_REAL="$machine/offered" -- info
  contains "$out" "ran=$machine/offered "
}

test_does_not_recurse_through_bazelisk() {
  fake_launcher "$machine/bin/bazelisk" 7.7.1
  run -- run //:x -- "a b"
  equals "$status" 0
  contains "$out" "<run><//:x><--><a b>"
}

test_does_not_take_itself_for_bazel() {
  ln -s "$checkout/tools/bazel" "$machine/bin/bazel"
  mock_conda micromamba
  run -- info
  contains "$out" "/bin/bazel-real "
}

test_passes_over_an_old_bazel() {
  fake_launcher "$machine/bin/bazel" 4.2.3
  mock_conda micromamba
  run BAZEL_REAL="$machine/downloaded/4.2.3" -- info
  contains "$out" "/bin/bazel-real "
}

test_passes_over_a_launcher_with_no_binary() {
  fake_launcher "$machine/bin/bazel" 7.7.1
  rm "$machine/downloaded/7.7.1"
  mock_conda micromamba
  run -- info
  contains "$out" "/bin/bazel-real "
  omits "$err" "No such file"
}

test_installs_from_conda_forge_once() {
  mock_conda micromamba
  mock_npm
  run USER_ID=1000 -- info
  contains "$calls" "--override-channels --channel conda-forge bazel=7.7.1"
  contains "$err" "installing bazel=7.7.1 from conda-forge into $machine/home/.cache/mpifuzz/"
  omits "$calls" npm
  run USER_ID=1000 -- info
  equals "$status:$err:$calls" 0::
}

test_keeps_arguments_and_path_with_conda_bazel() {
  fake_conda_environment "$machine/active"
  ln -s "$machine/active/bin/bazel" "$machine/bin/bazel"
  run -- run //:x -- "a  b" "" "*" --version
  contains "$out" "<--output_user_root=$machine/active/share/bazel>"
  contains "$out" "<run><//:x><--><a  b><><*><--version>"
  contains "$out" "path=$machine/bin;"
}

test_redoes_an_interrupted_installation() {
  mock_conda conda
  fake_conda_environment "$machine/cache/mpifuzz/bazel-7.7.1"
  run XDG_CACHE_HOME="$machine/cache" -- info
  contains "$calls" "conda create"
  contains "$out" "ran=$machine/cache/mpifuzz/bazel-7.7.1/bin/bazel-real "
}

test_falls_back_to_npm_once() {
  mock mamba 'exit 1'
  mock_npm
  run -- info
  contains "$calls" @bazel/bazelisk
  contains "$out" "ran=$machine/downloaded/7.7.1 "
  run -- info
  equals "$status:$err:$calls" 0::
}

test_installs_npm_as_a_last_resort() {
  lacks_packages npm
  run -- info
  equals "${calls##*--no-install-recommends }" npm
}

test_explains_when_there_is_no_way_to_get_bazel() {
  run USER_ID=1000 -- info
  equals "$status:$out:$calls" 125::
  contains "$err" bazel=7.7.1
  contains "$err" @bazel/bazelisk
}

test_stays_in_a_subfolder() {
  fake_bazel "$machine/bin/bazel" 7.7.1
  mkdir src && cd src || exit
  run -- run :x
  contains "$out" "cwd=$checkout/src caller= "
}

test_remembers_a_folder_outside_the_workspace() {
  fake_bazel "$machine/bin/bazel" 7.7.1
  mkdir "$checkout/nested" && touch "$checkout/nested/WORKSPACE"
  for folder in "$machine" "$checkout/nested" /; do
    cd "$folder" || exit
    run -- run //:x
    contains "$out" "cwd=$checkout caller=$folder "
    contains "$out" "<--bazelrc=$checkout/tools/outside.bazelrc><run>"
  done
}

result=0 cases=
for name in $(compgen -A function test_); do
  if (new_machine "$name" && "$name"); then
    echo "PASS $name"
    cases+="<testcase name=\"$name\"/>"
  else
    echo "FAIL $name"
    cases+="<testcase name=\"$name\"><failure/></testcase>"
    result=1
  fi
done
echo "<testsuites><testsuite name=\"bazel_wrapper\">$cases</testsuite></testsuites>" >"${XML_OUTPUT_FILE:-/dev/null}"
exit $result
