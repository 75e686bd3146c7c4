led_sender = declare_dependency(sources: 'sender.c', include_directories: '.')
led_example = executable(
  'evosim-led',
  'led.c',
  dependencies: [runner, evosim, media, maths, led_sender],
  export_dynamic: true, # so that plug-ins bind to a copy of the library that is linked in
)
