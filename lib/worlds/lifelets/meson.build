worlds += files('births.c', 'decide.c', 'look.c', 'model.c', 'races.c', 'step.c')
