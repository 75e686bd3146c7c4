#!/usr/bin/env bash
# Installs the Python package from its wheel and from the repository, as a user would, and tries it.
# usage: wheel.sh EVOSIM WHEEL
. "$(dirname "$0")/outside.sh"
wheel=$2

hash_from() {
    "$1" run critters --seed 1 --set width=128 --set height=128 --steps 10000 --json |
        sed 's/.*"hash": "\([0-9a-f]*\)".*/\1/'
}
expected=$(hash_from "$1")

# run_rules NAME PATH: compiles and runs an example with rules, and prints its hash.
run_rules() {
    EVOSIM_CACHE=$(mktemp -d -p "$PWD") PATH=$2 "$1/bin/python" -c 'import evosim, runpy, sys
world = evosim.World(runpy.run_path(sys.argv[1])["Foragers"], seed=1)
world.step(200)
print(world.hash)' "$source/examples/python/foragers.py"
}

# try NAME REQUIREMENT [PIP_OPTIONS]: installs in a new environment, and runs the example there.
try() {
    python3 -m venv "$1"
    quietly "$1/bin/pip" install --no-compile "${@:2}"
    expect "Python from the $1" env --chdir "$1" bin/python "$source/tests/delivery/example.py"
    expect "its command" hash_from "$1/bin/evosim"
    rules_hash=$(run_rules "$1" "$PATH")
    [ "$rules_hash" = "${first_rules_hash:=$rules_hash}" ] || fail "its rules have another history"
}

[[ $wheel = *-abi3-manylinux* ]] || fail "$wheel is not an abi3 wheel for manylinux"
try wheel "$wheel" --only-binary :all:

bound=$(find wheel -path '*/evosim*' \( -name '_native*.so' -o -path '*.scripts/evosim' \) -exec ldd {} +)
grep -E 'lib(jansson|zstd|png|gif)' <<<"$bound" >libraries || fail "found no libraries to check"
! grep -v '/evosim\.libs/' libraries || fail "the wheel uses libraries from outside itself"

headers=$(wheel/bin/python -c 'import evosim; print(evosim.get_include())')
cc -shared -fPIC -ffp-contract=off -I "$headers" "$source/tests/support/drift.c" -o drift.so
wheel/bin/python -c 'import evosim; evosim.load_plugin("drift.so"); evosim.World("drift").step(5)'
wheel/bin/evosim run drift --plugin drift.so --steps 5 >/dev/null
say "it holds its own libraries, and runs a plug-in built with its headers"

quietly wheel/bin/pip install --no-compile "${wheel}[compiler]"
[ "$(unset CC && run_rules wheel /nowhere)" = "$rules_hash" ] || fail "the extra gives another history"
say "with the extra, it compiles rules on a PATH with no compiler"

try repository "git+file://$source"
