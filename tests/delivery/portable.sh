#!/usr/bin/env bash
# Every build, kernel and thread count must give the first build's hashes, and resume its snapshots.
# usage: portable.sh BUILD_FOLDER OTHER_BUILD_FOLDER...
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# steps, then the world. All but the arena are big enough to use threads.
runs=(
    "30 critters --preset large"
    "40 blobs --preset large"
    "1500 blobs"
    "2 ecosystem --preset large"
    "30000 arena"
    "20 lifelets --preset large"
    "1000 lifelets"
    "120 savanna --set gene_sd=0.3"
    "40 haven --set lifespan=10 --set wall=64"
)

launch() {
    if [[ $1 == */arm64/* ]]; then qemu-aarch64 -L /usr/aarch64-linux-gnu "$@"; else "$@"; fi
}

hash_of() {
    launch "$1/examples/console/evosim" run "${@:2}" --json | grep -o '"hash": "[0-9a-f]\{16\}"'
}

same() {
    [ "$2" = "$3" ] || {
        echo "portable: $1 gives $2, not $3" >&2
        exit 1
    }
}

for run in "${runs[@]}"; do
    read -ra words <<<"$run"
    steps=${words[0]} world=("${words[@]:1}" --seed 1)
    expected=$(hash_of "$1" "${world[@]}" --steps "$steps" --threads 1)
    hash_of "$1" "${world[@]}" --steps $((steps / 2)) --save "$scratch/half.evo" >/dev/null
    for build in "${@:2}"; do
        found=$(hash_of "$build" "${world[@]}" --steps "$steps" --threads 7)
        same "$run in $build" "$found" "$expected"
        found=$(EVOSIM_SIMD=scalar hash_of "$build" "$scratch/half.evo" --steps $((steps / 2)) --threads 2)
        same "$run, resumed in $build" "$found" "$expected"
    done
    echo "portable: $run: $expected"
done

# The toolkit with no world: a pool of graph brains.
expected=$("$1/examples/c/enemies" "$scratch/first.json" && cat "$scratch/first.json")
for build in "${@:2}"; do
    found=$(launch "$build/examples/c/enemies" "$scratch/other.json" && cat "$scratch/other.json")
    same "the pool in $build" "$found" "$expected"
done
echo "portable: the pool evolves the same champion"
