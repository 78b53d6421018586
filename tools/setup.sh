# shellcheck shell=bash
# Installs missing tools. Sourced by tools/bazel, tools/lint and the bench scripts.
# Everything goes to stderr, since the caller's stdout may be a query result or a program's output.

# shellcheck disable=SC2034  # For the scripts that source this one.
cache_dir=${XDG_CACHE_HOME:-~/.cache}/mpifuzz

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

# Exits with mpifuzz's "could not test", so that a failed set-up never reads as a finding.
die() {
  say "$@"
  exit 125
}

have() { command -v "$1" >/dev/null; }

is_root() { [[ $(id -u) == 0 ]]; }

# Bazel takes $CC, or else gcc.
require_gcc() {
  local version
  version=$("${CC:-gcc}" -dumpversion 2>/dev/null) || version=0
  ((${version%%.*} >= 16)) || die "mpifuzz needs GCC 16 or later. Put it on PATH as gcc, or name it in CC."
}

# require_packages NAME...: installs the Debian packages that are missing, or names them and stops.
require_packages() {
  have dpkg-query || die "this is not a Debian system; the Debian 12 packages needed are: $*"
  local states name missing=()
  # shellcheck disable=SC2016  # The fields are dpkg's, not the shell's.
  states=$(dpkg-query --show --showformat ' ${Package}=${db:Status-Status} ' "$@" 2>/dev/null) || true
  for name; do
    [[ $states == *" $name=installed "* ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0

  local advice="apt-get update && apt-get install --no-install-recommends ${missing[*]}"
  is_root || die "Debian packages are missing. Run this as root, then try again:"$'\n'"  $advice"
  say "installing Debian packages: ${missing[*]}"
  # One broken third-party source fails the update but need not fail the installation.
  apt-get -qq update >&2 </dev/null || true
  DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 install --no-install-recommends \
    "${missing[@]}" >&2 </dev/null || die "this failed:"$'\n'"  $advice"
}

# fill_once DIR COMMAND...: runs COMMAND to create DIR, unless that has succeeded before.
# A conda environment cannot be renamed into place, so a lock and a marker guard against half a DIR.
fill_once() {
  local dir=$1
  shift
  is_filled "$dir" && return
  mkdir -p "${dir%/*}" || return
  (
    flock 9
    is_filled "$dir" && exit
    rm -rf "$dir" && "$@" >&2 </dev/null 9>&- && : >"$dir/.complete"
  ) 9>"$dir.lock"
}

is_filled() { [[ -e $1/.complete ]]; }

# conda_install DIR SPEC...: creates an environment with the first conda client that can.
conda_install() {
  local client output
  # The variables cover clients that the user's shell knows only as functions.
  for client in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
    have "$client" || continue
    say "installing ${*:2} from conda-forge into $1"
    # With --quiet, micromamba does not say why it fails.
    output=$("$client" create --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}" 2>&1) && return
    tail -n 20 <<<"$output" >&2
    rm -rf "$1"
  done
  return 1
}
