#!/usr/bin/env bash
# make-tarball.sh TARBALL INSTALL_SCRIPT PROGRAM FILE...: an installation, with the files under share/mpifuzz/.
set -euo pipefail
tarball=$1 install=$2 program=$3
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
top=$("$program" --version | tr ' ' -)
"$install" "$program" "$work/$top" >/dev/null
mkdir "$work/$top/share/mpifuzz"
cp --parents --dereference "$@" "$work/$top/share/mpifuzz"
tar --sort=name --owner=0 --group=0 --numeric-owner --mode=u+w,go=rX --mtime=2000-01-01 -C "$work" -c "$top" |
  gzip -9n >"$tarball"
