led_example = executable('evosim-led', 'led.c', 'options.c', dependencies: [evosim, media])
