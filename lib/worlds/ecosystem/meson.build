worlds += files('births.c', 'body.c', 'import.c', 'look.c', 'model.c', 'species.c', 'step.c', 'stock.c')
