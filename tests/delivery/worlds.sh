#!/usr/bin/env bash
# Compiles the worlds that are written with rules.h against an installed copy, in each language that
# the header promises, and checks what the compilers say of a few mistakes.
# usage: worlds.sh PREFIX
. "$(dirname "$0")/outside.sh"
prefix=$1
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LC_ALL=C
read -ra flags < <(pkg-config --cflags evosim)
strict=(-Wall -Wextra -Wconversion -Wpedantic -Werror)

hash_of() {
    "$prefix/bin/evosim" run "$1" --plugin "$2" --seed 1 --steps 100 --json | grep -o '"hash": "\w*"'
}

cp "$source"/examples/worlds/{Makefile,*.c} .
make --silent -j "$(nproc)" CC=gcc CFLAGS="-O2 -std=c11 ${strict[*]}"
for file in *.c; do
    world=${file%.c}
    expected=$(hash_of "$world" "$world.so")
    for compiler in "clang -std=c11 -O2" "g++ -x c++ -std=c++17 -O1"; do
        $compiler "${strict[@]}" "${flags[@]}" -shared -fPIC "$file" -o other.so -lm
        [ "$(hash_of "$world" other.so)" = "$expected" ] || fail "$compiler gives $world another hash"
    done
    say "$world has $expected from gcc, clang and g++"
done

for file in *.c "$source"/examples/tutorial/*.c "$source"/lib/worlds/*/rules.c; do
    [[ $file != */arena/* ]] || continue # its whole step is host code
    clang -x cl -cl-std=CL1.2 -Xclang -finclude-default-header -Wall -Werror "${flags[0]}" \
        -fsyntax-only "$file"
done
say "all compile as OpenCL C"

# refused EDIT WORDS: once sed has made that edit to meadow.c, the first error must have those words.
refused() {
    sed "$1" meadow.c >mistake.c
    for compiler in gcc clang; do
        ! $compiler "${flags[@]}" -fsyntax-only mistake.c 2>log || fail "$compiler accepts $1"
        grep -m 1 'error:' log | grep -qE "$2" || fail "for $1, $compiler says:"$'\n'"$(cat log)"
    done
}
refused 's/FIELD(float/FIELD(long/' evo_field_of_type_long
refused 's/PARAM(float/PARAM(uint8_t/' parameter_of_type_uint8_t
refused 's/me->energy <=/me->enrgy <=/' "no member named 'enrgy'"
refused 's/evo_ask(c, grass/evo_ask(c, gras/' "evo_layer_named_gras'"
refused 's/EVO_GROW(grass/EVO_GROW(gras/' "layer_named_gras'"
refused 's/evo_die(c, eaten/evo_die(c, eatn/' evo_cause_named_eatn
refused 's/EVO_EACH(digest/EVO_EACH(divide/' 'too few arguments'
refused 's/const agent \*me, senses/agent *me, senses/' 'discards.* qualifier'
refused 's/in->grazers)/\&in->energy)/' 'sizeof.*(number of array elements|not the array itself)'
say "mistakes are refused by name"
