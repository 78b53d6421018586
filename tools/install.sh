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
"$program" manual | install -D -m 644 /dev/stdin "$2/share/man/man1/mpifuzz.1"
"$program" completion bash | install -D -m 644 /dev/stdin "$2/share/bash-completion/completions/mpifuzz"
"$program" completion zsh | install -D -m 644 /dev/stdin "$2/share/zsh/site-functions/_mpifuzz"
echo "installed $(realpath "$2")/bin/mpifuzz"
