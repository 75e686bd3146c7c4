#!/usr/bin/env bash
# Builds the README's program and a plug-in against an installed copy, as a user would.
# usage: installed.sh PREFIX
set -euo pipefail
prefix=$1
source=$(cd "$(dirname "$0")/../.." && pwd)
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig

fail() {
    echo "installed: $*" >&2
    exit 1
}

sed -n '/^```c$/,/^```$/{/^```/d;p}' "$source/README.md" >demo.c
cmp -s demo.c "$source/examples/c/first.c" || fail "the README's program is not examples/c/first.c"

read -ra flags < <(pkg-config --cflags --libs evosim)
read -ra static_flags < <(pkg-config --static --cflags --libs evosim)
strict=(-Wall -Wextra -Wconversion -Wpedantic -Werror)
cc -std=c99 "${strict[@]}" demo.c "${flags[@]}" -o shared
c++ "${strict[@]}" -x c++ demo.c "${flags[@]}" -o as-c++
cc -static demo.c "${static_flags[@]}" -o static 2>static.log || fail "$(cat static.log)"

expected=$("$prefix/bin/evosim" run critters --seed 1 --set mutation_rate=0.05 --json |
    sed 's/.*"steps": 1000, "population": \([0-9]*\).*"hash": "\([0-9a-f]*\)".*/\1 alive, state \2/')
for program in shared as-c++ static; do
    found=$(LD_LIBRARY_PATH=$prefix/lib "./$program")
    [ "$found" = "$expected" ] || fail "the $program program prints '$found', not '$expected'"
done

for header in "$prefix"/include/evosim/*.h; do
    cc -std=c99 "${strict[@]}" "${flags[0]}" -fsyntax-only -x c "$header"
    c++ "${strict[@]}" "${flags[0]}" -fsyntax-only -x c++ "$header"
done

nm --dynamic --defined-only --just-symbols "$prefix/lib/libevosim.so" | sort >exported
cat "$prefix"/include/evosim/*.h | tr '\n' ' ' | grep -oP 'EVO_API [^(;#]*\b\Kevo_\w+(?=\()' |
    grep -vx evo_plugin_v1 | sort >declared
diff declared exported || fail "the exported symbols are not those that the headers declare"
nm --extern-only --defined-only --just-symbols "$prefix/lib/libevosim.a" >archived
! grep -vE '^(evoi?_|$)' archived || fail "the static library has symbols that could clash with a program's"

cc -shared -fPIC "$source/tests/support/drift.c" "${flags[@]}" -o drift.so
"$prefix/bin/evosim" run drift --plugin drift.so --steps 5 >/dev/null
"$prefix/bin/evosim" run "$prefix/share/evosim/scenarios/critters/famine.json" --steps 5 >/dev/null
echo "installed: shared, static and C++ all print '$expected'; $(wc -l <exported) symbols, all evo_"
