#!/usr/bin/env bash
# Builds the README's program and a plug-in against an installed copy, as a user would.
# usage: installed.sh PREFIX
. "$(dirname "$0")/outside.sh"
prefix=$1
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig

sed -n '/^```c$/,/^```$/{/^```/d;p}' "$source/README.md" >demo.c
cmp -s demo.c "$source/examples/c/first.c" || fail "the README's program is not examples/c/first.c"

read -ra flags < <(pkg-config --cflags --libs evosim)
read -ra static_flags < <(pkg-config --static --cflags --libs evosim)
strict=(-Wall -Wextra -Wconversion -Wpedantic -Werror)
cc -std=c99 "${strict[@]}" demo.c "${flags[@]}" -o shared
c++ "${strict[@]}" -x c++ demo.c "${flags[@]}" -o as-c++
cc -static demo.c "${static_flags[@]}" -o static 2>static.log || fail "$(cat static.log)"

expected=$(first_line "$prefix/bin/evosim")
for program in shared as-c++ static; do
    expect "the $program program" env LD_LIBRARY_PATH="$prefix/lib" "./$program"
done

version=$(echo EVO_VERSION_{MAJOR,MINOR,PATCH} |
    cc -E -P "${flags[0]}" -include evosim/evosim.h - | tail -n 1 | tr ' ' .)
[ "$(pkg-config --modversion evosim)" = "$version" ] || fail "pkg-config does not say $version"
[ "$("$prefix/bin/evosim" --version)" = "evosim $version" ] || fail "the library does not say $version"
[[ $(readelf --dynamic shared) = *"[libevosim.so.${version%%.*}]"* ]] || fail "the soname is wrong"

for header in "$prefix"/include/evosim/*.h; do
    [[ $header != */rules.h ]] || continue # it needs a world's declarations; see worlds.sh
    cc -std=c99 "${strict[@]}" "${flags[0]}" -fsyntax-only -x c "$header"
    c++ "${strict[@]}" "${flags[0]}" -fsyntax-only -x c++ "$header"
done

nm --dynamic --defined-only --just-symbols "$prefix/lib/libevosim.so" | sort >exported
cat "$prefix"/include/evosim/{,rules/}*.h | tr '\n' ' ' | grep -oP 'EVO_API [^(;#]*\b\Kevo_\w+(?=\()' |
    grep -vx evo_plugin_v1 | sort >declared
diff declared exported || fail "the exported symbols are not those that the headers declare"
nm --extern-only --defined-only --just-symbols "$prefix/lib/libevosim.a" >archived
! grep -vE '^(evoi?_|$)' archived || fail "the static library has symbols that could clash with a program's"

cc -shared -fPIC "$source/tests/support/drift.c" "${flags[@]}" -o drift.so
"$prefix/bin/evosim" run drift --plugin drift.so --steps 5 >/dev/null
cp "$source"/examples/plugin/{Makefile,*.c} .
make --silent
"$prefix/bin/evosim" run peak --plugin peak.so --seed 1 --steps 100 --json |
    grep -q '"fitness_mean": 0.9' || fail "the example plug-in does not climb its peak"
"$prefix/bin/evosim" run toxic --plugin toxic.so --seed 1 --steps 5 --json |
    grep -q tolerance_mean || fail "the variant of the savanna lacks its gene"
"$prefix/bin/evosim" run "$prefix/share/evosim/scenarios/critters/famine.json" --steps 5 >/dev/null
say "version $version exports $(wc -l <exported) symbols, all evo_"
