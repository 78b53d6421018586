#!/usr/bin/env bash
# Run by `tools/bazel run //:install -- PREFIX`. mpifuzz is one file that carries all it needs.
set -euo pipefail
program=$(realpath "$1")
if [ $# -ne 2 ] || [[ $2 == -* ]] || [ -z "$2" ]; then
  echo "usage: tools/bazel run //:install -- PREFIX" >&2
  exit 2
fi
cd "${BUILD_WORKING_DIRECTORY:-.}"
install -D -m 755 "$program" "$2/bin/mpifuzz"
echo "installed $(realpath "$2")/bin/mpifuzz"
