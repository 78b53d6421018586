#!/usr/bin/env bash
# package_test.sh TARBALL LOADER: the package needs no more than glibc 2.28, whose ld.so is LOADER, and works for a
# user who has no root, Bazel or Clang.
tarball=$(realpath "$1") loader=$(realpath "$2")
# shellcheck source=tests/e2e/shell_support.sh
source tests/e2e/shell_support.sh

# The test's own folder is closed to other users.
mount -t tmpfs home /home
home="/home/some one"
mkdir -p "$home/my tools" /home/bin
tar -xf "$tarball" -C "$home/my tools" --strip-components=1
chown -R nobody "$home"
for program in /usr/bin/*; do
  [[ ${program##*/} == @(*clang*|*bazel*|llvm*|*lld*|*++*|afl*) ]] || echo "$program"
done | xargs -d '\n' ln -s -t /home/bin
mount -t tmpfs tmp /tmp
cd "$home"
as_user() { setpriv --reuid nobody --regid nogroup --clear-groups env -i "HOME=$home" "PATH=$home/my tools/bin:/home/bin" "$@"; }

as_user mpifuzz --version | grep '^mpifuzz [0-9]'
exits 1 as_user mpifuzz fuzz --time 20s --out "my results"
as_user mpifuzz status "my results" | grep '^  violation '
as_user mpifuzz replay "my tools/share/mpifuzz/corpus/scenarios/master-workers.case" | grep '^pass '
[[ -n $(ls "my tools/share/mpifuzz/corpus/distilled") && -s "my tools/share/zsh/site-functions/_mpifuzz" ]]
as_user man --warnings mpifuzz 2>warnings | grep -e --workers
[[ ! -s warnings ]]
as_user mpifuzz accept --cases 2000 --out accepted >verdict || (($? == 1))
cat accepted/acceptance.txt
grep -E '^Known bugs: [1-9]' verdict
grep -E '^(NOT )?ACCEPTED' verdict

# What the executable carries is in the cache by now, beside the rank program that was compiled here.
old=${loader%/*} count=0
while read -r file; do
  [[ $(head -c 4 "$file" | tr -d '\0') == $'\177ELF' ]] || continue
  newest=$(objdump -T "$file" | grep -oE 'GLIBC_[0-9.]+' | sort -V | tail -n 1)
  echo "$file needs $newest"
  printf '%s\n' "$newest" GLIBC_2.28 | sort -V -C
  # Every library and every symbol is found there, but for the two that the recorder gets from its layer.
  LD_TRACE_LOADED_OBJECTS=1 LD_WARN=1 LD_BIND_NOW=1 "$loader" --inhibit-cache --library-path "$old" "$file" >loaded 2>&1
  if grep -E 'not found|undefined symbol' loaded | grep -vE 'mpifuzz_(describe_library|next_symbol)' ||
    grep '=>' loaded | grep -vF "$old"; then false; fi
  ((++count))
done < <(find "my tools/bin" /tmp/mpifuzz-cache-* -type f ! -name 'rank-*')
((count == 9))
"$loader" --library-path "$old" "my tools/bin/mpifuzz" status "my results" >/dev/null
echo 'void mpifuzz_prepare(void); int main(void) { mpifuzz_prepare(); }' >main.c
gcc --sysroot="$old/.." -B"$old/../usr/lib64" main.c /tmp/mpifuzz-cache-*/build-*/libexecutor.so -o main
"$loader" --library-path "$old" ./main
