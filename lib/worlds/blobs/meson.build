worlds += files('births.c', 'look.c', 'model.c', 'step.c')
