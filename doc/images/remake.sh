#!/bin/sh
# Remakes the README's animation and the picture of each world. `./dev pictures` runs it.
set -eu
evosim=$1
images=$(dirname "$0")
start=$(mktemp)
trap 'rm -f "$start"' EXIT

run() {
    "$evosim" run "$@" >/dev/null
}

# picture WORLD STEPS SIZE
picture() {
    run "$1" --seed 1 --steps "$2" --size "$3" --image "$images/$1.png"
}

picture critters 1000 448x448
picture blobs 1500 560x282
picture ecosystem 60 360x360
picture arena 1000 448x448
picture lifelets 1000 448x448

# The film starts many generations in.
run critters --seed 1 --set width=80 --set height=40 --steps 5000 --save "$start"
run "$start" --steps 100 --size 640x320 --frame-rate 10 --video "$images/demo.gif"

if [ "$(wc -c <"$images/demo.gif")" -ge 500000 ]; then
    echo "$images/demo.gif has grown past 500 KB; film fewer steps" >&2
    exit 1
fi
