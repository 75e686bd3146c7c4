worlds += files(
  'births.c',
  'commands.c',
  'conflicts.c',
  'draw.c',
  'habits.c',
  'import.c',
  'model.c',
  'reports.c',
  'senses.c',
  'step.c',
  'stock.c',
)
