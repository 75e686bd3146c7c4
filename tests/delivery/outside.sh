# What the checks of an installation share. They work in a folder outside the checkout.
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

say() {
    echo "$(basename "$0" .sh): $*"
}

fail() {
    say "$@" >&2
    exit 1
}

quietly() {
    "$@" >"$scratch/log" 2>&1 || fail "$* failed:"$'\n'"$(cat "$scratch/log")"
}

# expect WHAT COMMAND...: the command must print $expected.
expect() {
    local found
    found=$("${@:2}")
    [ "$found" = "$expected" ] || fail "$1 prints '$found', not '$expected'"
    say "$1 prints $found"
}

# first_line EVOSIM: what examples/c/first.c has to print, according to that command.
first_line() {
    "$1" run critters --seed 1 --set mutation_rate=0.05 --steps 1000 --json |
        sed 's/.*"population": \([0-9]*\).*"hash": "\([0-9a-f]*\)".*/\1 alive, state \2/'
}
