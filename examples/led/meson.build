led_sender = declare_dependency(sources: 'sender.c', include_directories: '.')
led_example = executable('evosim-led', 'led.c', 'options.c', dependencies: [evosim, media, led_sender])
