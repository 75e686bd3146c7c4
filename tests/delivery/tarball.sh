#!/usr/bin/env bash
# Builds the README's program in each way that a C project can depend on the library. Between them
# the builds pair the oldest and newest Meson with gcc and clang, and see only Jansson and zstd.
# usage: tarball.sh EVOSIM TARBALL
. "$(dirname "$0")/outside.sh"
expected=$(first_line "$1")
program=$source/examples/c/first.c

mkdir libraries unpacked
tar --extract --file "$2" --strip-components 1 --directory unpacked
for name in jansson libzstd; do
    cp "$(pkg-config --variable pcfiledir $name)/$name.pc" libraries
done
export PKG_CONFIG_LIBDIR=$scratch/libraries
unset PKG_CONFIG_PATH

python3 -m venv tools
quietly tools/bin/pip install --no-compile --target oldest meson==1.0.0
quietly tools/bin/pip install --no-compile --target newest meson

# choose oldest|newest COMPILER
choose() {
    meson=(env PYTHONPATH="$scratch/$1" "$scratch/$1/bin/meson")
    export CC=$2
    tools="Meson $("${meson[@]}" --version) and $CC"
}

# from_prefix [OPTIONS]
from_prefix() {
    local prefix=$scratch/prefix-$CC
    quietly "${meson[@]}" setup "build-$CC" unpacked --prefix "$prefix" --libdir lib --werror \
        --fatal-meson-warnings -Dauto_features=disabled "$@"
    quietly "${meson[@]}" install -C "build-$CC"
    local -x PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    say "installed with $tools $*"

    quietly $CC "$program" $(pkg-config --cflags --libs evosim) -o shared
    expect "a program linked by pkg-config" env LD_LIBRARY_PATH="$prefix/lib" ./shared
    quietly $CC -static "$program" $(pkg-config --static --cflags --libs evosim) -o static
    expect "a static one" ./static

    cp -r "$source/tests/delivery/cmake" "cmake-$CC"
    cp "$program" "cmake-$CC"
    quietly cmake -G Ninja -S "cmake-$CC" -B "cmake-$CC/build"
    quietly cmake --build "cmake-$CC/build"
    expect "a CMake project" "cmake-$CC/build/first"
}

# as_subproject [OPTIONS]
as_subproject() {
    local project=project-$CC
    cp -r "$source/tests/delivery/meson" "$project"
    cp "$program" "$project"
    sed -i "s|/path/to/libevosim|$source|" "$project/subprojects/evosim.wrap"
    quietly "${meson[@]}" setup "$project/build" "$project" --buildtype debug "$@"
    quietly "${meson[@]}" compile -C "$project/build"
    expect "a subproject with $tools${*:+ $*}" "$project/build/first"
}

choose oldest gcc
from_prefix
choose newest clang
from_prefix --buildtype debug -Dthreads=false -Dplugins=false
choose oldest clang
as_subproject
choose newest gcc
as_subproject -Devosim:default_library=static
