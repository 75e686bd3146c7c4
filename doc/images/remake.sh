#!/bin/sh
# Remakes every picture here. `./dev pictures` runs it, with the programs and Python on the PATH.
set -eu
cd "$(dirname "$0")"
images=$PWD
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

run() {
    evosim run "$@" >/dev/null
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
run haven --seed 1 --preset behind_wall --steps 9150 --size 512x512 --image "$images/haven.png"

# example WORLD STEPS
example() {
    cc -O2 -shared -fPIC "$images/../../examples/worlds/$1.c" $(pkg-config --cflags --libs evosim) -o "$1.so"
    run "$1" --plugin "$1.so" --seed 1 --steps "$2" --size 384x288 --image "$1.png"
}

example boids 300
example moths 300
example dilemma 100
example wolf_sheep 1000
example meadow 1000
example tank 3000
montage boids.png moths.png dilemma.png wolf_sheep.png meadow.png tank.png -tile 3x2 -geometry +2+2 - |
    convert - -strip +dither -colors 128 "$images/examples.png"

python "$images/../../examples/python/arena.py" >/dev/null
mv arena.png "$images/experiment.png"
for name in cart_pole cma_reflexes toxic_savanna wolf_sheep dilemma foragers; do
    python "$images/../../examples/python/$name.py" >/dev/null
    convert "$name.png" -strip +dither -colors 128 "$images/$name.png"
done
sed -n '/^```python/,/^```/{/^```/!p}' "$images/../plots.md" | python -
convert facets.png -strip +dither -colors 128 "$images/facets.png"

# This takes an hour of one core, unless build/savanna still holds its runs.
study=$(realpath -m "$images/../../build/savanna")
python "$images/savanna.py" "$study"
run "$study/default-1001.evo" --steps 0 --size 1120x640 --image savanna.png
for name in savanna*.png; do
    convert "$name" -strip +dither -colors 128 "$images/$name"
done

# The window's transcript tells when it has paused and its messages have faded.
SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software DBUS_SESSION_BUS_ADDRESS=disabled: \
    xvfb-run --auto-servernum --server-args '-screen 0 1280x720x24' sh -ec '
        evosim-sdl blobs --seed 1 --steps 3000 --speed max --transcript texts >/dev/null &
        timeout 120 sh -c "until grep -qs hash texts && ! grep -q planned texts; do sleep 1; done"
        import -window root -strip +dither -colors 250 "$0/window.png"
        kill $! && wait' "$images"
