worlds += files('breeding.c', 'look.c', 'model.c', 'step.c')
