#!/usr/bin/env bash
# Installs the Python package in each of three ways, as a user would, and tries it.
# usage: wheel.sh PYTHON WHEEL SDIST
set -euo pipefail
python=$1 wheel=$2 sdist=$3
source=$(cd "$(dirname "$0")/../.." && pwd)
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

fail() {
    echo "wheel: $*" >&2
    exit 1
}

# try NAME REQUIREMENT [PIP_OPTIONS]: installs in a new environment, and runs the example there.
try() {
    "$python" -m venv "$1"
    "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
    local found expected
    found=$(cd "$1" && bin/python "$source/tests/delivery/example.py")
    expected=$("$1/bin/evosim" run critters --seed 1 --set width=128 --set height=128 \
        --steps 10000 --json | sed 's/.*"hash": "\([0-9a-f]*\)".*/\1/')
    [ "$found" = "$expected" ] || fail "$1: Python prints '$found', the command '$expected'"
    echo "wheel: installed from the $1, Python and the command both print $found"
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
echo "wheel: it holds its own libraries, and runs a plug-in built with its headers"

try sdist "$sdist"
try repository "git+file://$source"
