worlds += files(
  'births.c',
  'commands.c',
  'draw.c',
  'import.c',
  'model.c',
  'senses.c',
  'step.c',
  'stock.c',
)
