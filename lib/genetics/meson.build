sources += files(
  'selector.c',
  'selector_rules.c',
)
